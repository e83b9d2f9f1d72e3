"""How often a box dragged around one frame gives the editor the labelled grid.

Usage: PYTHONPATH=tests python3 tests/detection/dragging.py tune|aside
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from detection.labelled import ISLANDS, is_same_grid, listed, pixels_of

PROGRAM = Path(__file__).parents[1] / "full/programs/grid_fit.js"


def in_node(requests):
    """Each request is a sheet's pixels and what to ask about them."""
    with tempfile.TemporaryDirectory() as folder:
        asked = []
        for index, (pixels, fields) in enumerate(requests):
            pixels.tofile(file := f"{folder}/{index}")
            asked.append({"file": file, "size": pixels.shape[1::-1], **fields})
        return json.loads(subprocess.check_output(["node", PROGRAM], input=json.dumps(asked), text=True))


def drags(pixels, grid):
    """Around the first drawn frame and a later one: the exact box, and each side a pixel off either way."""
    height, width = pixels.shape[:2]
    xs = range(grid.margin_x, width - grid.w + 1, grid.w + grid.spacing_x)
    ys = range(grid.margin_y, height - grid.h + 1, grid.h + grid.spacing_y)
    cells = [(x, y, x + grid.w, y + grid.h) for y in ys for x in xs]
    drawn = [(x, y, r, b) for x, y, r, b in cells if (pixels[y:b, x:r] != pixels[y, x]).any()] or cells
    for cell in dict.fromkeys([drawn[0], drawn[2 * len(drawn) // 3]]):
        for side, step in [(0, 0), *((side, step) for side in range(4) for step in (-1, 1))]:
            x, y, right, bottom = (at + step * (i == side) for i, at in enumerate(cell))
            # The page keeps a box within the sheet, which would make this one exact.
            if 0 <= x < right <= width and 0 <= y < bottom <= height:
                yield "a pixel off" if step else "exact", (x, y, right - x, bottom - y)


def shares_right(sheets):
    """Of the drags on the pairs of pixels and grid, by kind. The cell, the margin and the spacing must all be right.

    A plain grid, which divides its sheet and has no gaps, is easy, so the others are also counted alone.
    """
    cases = []

    def requests():
        for pixels, grid in sheets:
            kinds, boxes = zip(*drags(pixels, grid))
            cases.append((kinds, grid, pixels.shape[1::-1]))
            yield pixels, {"boxes": boxes}

    right, tried = Counter(), Counter()
    for found, (kinds, grid, size) in zip(in_node(requests()), cases, strict=True):
        is_plain = not any([*grid[2:], size[0] % grid.w, size[1] % grid.h])
        for kind, is_right in zip(kinds, is_same_grid(found, grid, size), strict=True):
            for key in [kind] if is_plain else [kind, f"{kind}, not plain"]:
                tried[key] += 1
                right[key] += bool(is_right)
    return {key: right[key] / tried[key] for key in sorted(tried)}


def grids_among(pictures):
    return ((pixels_of(each.path), each.grid) for each in pictures if each.kind not in ("single", ISLANDS))


if __name__ == "__main__":
    for kind, share in shares_right(grids_among(listed(sys.argv[1]))).items():
        print(f"{kind}: {share:.1%}")

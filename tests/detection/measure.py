"""Measures what `build` makes of each picture alone, under a meaningless name, for docs/detection.md.

    measure.py PART [COUNT]

PART is "tune" or "aside" of support/repositories.tsv. COUNT takes a sample of that many.
CELMILL may name another build.
"""

import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.measure import heading, row  # noqa: E402
from detection.labelled import ISLANDS, Grid, listed  # noqa: E402
from support.tool import celmill, inspect  # noqa: E402

WRONG, LEFT_WHOLE = "cut wrongly, with exit 0", "a sheet left whole"
SINGLE_REFUSED, SHEET_REFUSED = "a single picture refused", "a sheet refused"
RIGHT, WARNED = "right, with no message", "right, with a message"


def grid_in(sprite):
    margin, spacing = sprite["margin"], sprite["spacing"]
    return Grid(
        sprite["w"], sprite["h"], margin, sprite.get("margin_y", margin), spacing, sprite.get("spacing_y", spacing)
    )


def pitch_of(grid, size):
    """From one cell to the next, across and down. None for a direction with room for one cell."""
    directions = zip(grid[:2], grid[2:4], grid[4:], size)
    return [cell + gap if margin + 2 * cell + gap <= side else None for cell, margin, gap, side in directions]


def outcome_of(path, grid):
    size = Image.open(path).size
    is_single = grid[:2] == size
    with tempfile.TemporaryDirectory() as folder:
        copy = f"picture{path.suffix}"
        shutil.copy(path, Path(folder) / copy)
        built = celmill("build", copy, cwd=folder, status=None)
        if built.returncode:
            return SINGLE_REFUSED if is_single else SHEET_REFUSED
        # An atlas does not say where its frames came from.
        found = grid_in(inspect(copy, cwd=folder)["picture"])
    if found[:2] == size:
        if not is_single and grid != ISLANDS:
            return LEFT_WHOLE
    elif is_single or grid == ISLANDS or pitch_of(found, size) != pitch_of(grid, size):
        return WRONG
    return WARNED if built.rules else RIGHT


def tally(cases):
    return Counter(outcome_of(path, grid) for path, grid in cases)


def halves(part, count=None):
    """The single pictures, and the sheets."""
    pictures = list(listed(part))
    random.Random(1).shuffle(pictures)
    return [
        [each for each in pictures if (each.kind == "single") == half][: count and count // 2] for half in (True, False)
    ]


def report(singles, sheets):
    heading("", f"{singles.total()} single pictures", f"{sheets.total()} sheets", "half of each")
    for outcome in (WRONG, LEFT_WHOLE, SINGLE_REFUSED, SHEET_REFUSED, WARNED, RIGHT):
        share = sum(counts[outcome] / counts.total() for counts in (singles, sheets)) / 2
        row(outcome, singles[outcome], sheets[outcome], f"{share:.1%}")


if __name__ == "__main__":
    chosen = halves(sys.argv[1], *map(int, sys.argv[2:]))
    report(*(tally((each.path, each.grid) for each in half) for half in chosen))

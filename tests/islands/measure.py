"""Measures `--cell islands` on sheets whose true rectangles are known.

    measure.py PART

PART is "tune" or "aside" of support/repositories.tsv, or the corpus's folder. A frame matches a true rectangle if,
with both tightened around their ink, they overlap by LEAST_OVERLAP.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from detection.labelled import listed, of_corpus  # noqa: E402
from support.tool import inspect  # noqa: E402

LEAST_OVERLAP = 0.9


def ink_of(path):
    """Whatever is not clear; in an opaque sheet, whatever is not near the commonest colour of its border."""
    pixels = np.array(Image.open(path).convert("RGBA")).astype(int)
    if (pixels[..., 3] == 0).any():
        return pixels[..., 3] > 0
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    [(background, _)] = Counter(map(tuple, border)).most_common(1)
    return ((pixels - background)[..., :3] ** 2).sum(axis=2) > 3 * 6**2


def tightened(rects, ink):
    """The left, top, right and bottom of the ink in each rectangle that has some, without repeats."""
    boxes = set()
    for x, y, w, h in rects:
        left, top = max(x, 0), max(y, 0)
        ys, xs = np.nonzero(ink[top : y + h, left : x + w])
        if len(xs):
            boxes.add((left + xs.min(), top + ys.min(), left + xs.max() + 1, top + ys.max() + 1))
    return np.array(sorted(boxes))


def f1(found, true):
    a, b = found[:, None], true[None]
    shared = (np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(axis=2)
    either = (a[..., 2:] - a[..., :2]).prod(axis=2) + (b[..., 2:] - b[..., :2]).prod(axis=2) - shared
    matches = shared / either >= LEAST_OVERLAP
    return 2 * min(matches.any(axis=0).sum(), matches.any(axis=1).sum()) / (len(found) + len(true))


def scores(pictures, flags=""):
    """Each sheet that has no grid, and its F1."""
    for each in pictures:
        if each.rects:
            ink = ink_of(each.path)
            [sprite] = inspect(f"--cell islands {flags}", each.path).values()
            yield each, f1(tightened(sprite["rects"], ink), tightened(each.rects, ink))


if __name__ == "__main__":
    source = sys.argv[1]
    pictures = list(listed(source) if source in ("tune", "aside") else of_corpus(Path(source)))
    by_repository = defaultdict(list)
    for each, score in scores(pictures):
        by_repository[each.repo].append(score)
    for repository, each in sorted(by_repository.items()):
        print(f"{mean(each):.2f} {len(each):3} {repository}")
    found = [score for each in by_repository.values() for score in each]
    print(f"mean F1 of {len(found)} sheets: {mean(found):.3f}")
    print(f"with --island-gap 0: {mean(score for _, score in scores(pictures, '--island-gap 0')):.3f}")

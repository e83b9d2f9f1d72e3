"""Measures `--cell islands` on sheets whose true rectangles are known: python3 tests/islands/measure.py CORPUS"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.tool import inspect, read_table  # noqa: E402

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


def scores(corpus, flags=""):
    """Each sheet's name, repository and F1."""
    for row in read_table(corpus / "loose/truth.tsv"):
        path = corpus / "loose" / row["file"]
        ink = ink_of(path)
        true = [[round(float(number)) for number in rect.split(",")] for rect in row["rects"].split(";")]
        [sprite] = inspect(f"--cell islands {flags}", path).values()
        yield row["file"], row["repo"], f1(tightened(sprite["rects"], ink), tightened(true, ink))


if __name__ == "__main__":
    found = list(scores(Path(sys.argv[1])))
    by_repository = defaultdict(list)
    for _, repository, score in found:
        by_repository[repository].append(score)
    for repository, each in sorted(by_repository.items()):
        print(f"{mean(each):.2f} {len(each):3} {repository}")
    print(f"mean F1 of {len(found)} sheets: {mean(score for *_, score in found):.3f}")
    print(f"with --island-gap 0: {mean(score for *_, score in scores(Path(sys.argv[1]), '--island-gap 0')):.3f}")

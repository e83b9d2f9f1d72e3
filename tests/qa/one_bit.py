"""Measures how much of a colour figure on a clear ground survives in one bit, for docs/devices.md.

    one_bit.py PART [FLAGS...]

PART is "tune" or "aside" of tests/detection/labels.tsv. CELMILL may name another build.

A frame loses a part when over 5% of its opaque pixels are more than 2 from a lit one. A line is a pair of neighbours
that differ by 48 or more in some channel, and is kept if their bits differ. An edge is a pair whose bits differ, and is
false where the art's two pixels differ by under 16.
"""

import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.measure import heading, row  # noqa: E402
from detection.labelled import listed, pixels_of  # noqa: E402
from support.one_bit import false_edges, flickering, lines_kept, loses_a_part  # noqa: E402
from support.tool import celmill  # noqa: E402

FIGURES_OF_A_REPOSITORY, FRAMES_OF_A_FIGURE = 4, 4


def is_colour_figure(frame):
    opaque = frame[..., 3] >= 128
    colours = frame[opaque][:, :3].astype(int)
    return len(colours) >= 64 and opaque.mean() <= 0.9 and np.ptp(colours, axis=1).max() >= 32


def frames_of(picture):
    """The first cells of the top row that hold a colour figure."""
    pixels, (w, h, left, top, gap, _) = pixels_of(picture.path), picture.grid
    cells = [pixels[top : top + h, x : x + w] for x in range(left, pixels.shape[1] - w + 1, w + gap)]
    return [cell for cell in cells[:FRAMES_OF_A_FIGURE] if is_colour_figure(cell)]


def figures(pictures):
    """A few of each repository, with cells of at most 128x128, and none twice."""
    pictures = [each for each in pictures if each.kind in ("grid", "single") and max(each.grid[:2]) <= 128]
    random.Random(1).shuffle(pictures)
    found, seen = defaultdict(list), set()
    for each in pictures:
        if len(found[each.repo]) < FIGURES_OF_A_REPOSITORY and (frames := frames_of(each)):
            if frames[0].tobytes() not in seen:
                found[each.repo].append(np.array(frames))
            seen.add(frames[0].tobytes())
    return [frames for own in found.values() for frames in own]


def in_one_bit(sprites, flags):
    with tempfile.TemporaryDirectory() as folder:
        art, out = Path(folder, "art"), Path(folder, "out")
        for number, frames in enumerate(sprites):
            (art / f"f{number}").mkdir(parents=True)
            for index, frame in enumerate(frames):
                Image.fromarray(frame).save(art / f"f{number}/a_{index}.png", compress_level=1)
        celmill(f"build {art} -o {out} --cell whole --series on --to bin --layout gfx {flags}")
        for number, frames in enumerate(sprites):
            [file] = out.glob(f"f{number}_a*.bin")
            rows = np.fromfile(file, np.uint8).reshape(*frames.shape[:2], -1)
            yield np.unpackbits(rows, axis=2)[..., : frames.shape[2]].astype(bool)


def report(sprites, bits):
    """Each share is averaged over a figure's frames, and then over the figures that have it."""

    def mean_of(measure):
        shares = [[measure(*pair) for pair in zip(frames, lit)] for frames, lit in zip(sprites, bits)]
        shares = [[share for share in own if share is not None] for own in shares]
        return f"{np.mean([np.mean(own) for own in shares if own]):.1%}"

    losing = np.mean([any(map(loses_a_part, frames, lit)) for frames, lit in zip(sprites, bits)])
    heading("figures", "lose a part", "lines kept", "false edges", "pixels that flicker")
    row(len(sprites), f"{losing:.1%}", mean_of(lines_kept), mean_of(false_edges), sum(map(flickering, sprites, bits)))


if __name__ == "__main__":
    chosen = figures(listed(sys.argv[1]))
    report(chosen, list(in_one_bit(chosen, " ".join(sys.argv[2:]))))

"""What survives of a figure in one bit. A frame is an array of RGBA, and `lit` is an array of its bits."""

import numpy as np
from support.art import BLACK, CLEAR, WHITE
from support.tool import celmill, read_json


def as_lit(pictures, project, name):
    """Makes a sprite's frames black and white. Only the choice of lit pixels comes from celmill."""
    celmill(f"build --sprite {name} --to pixels -o bits", project)
    for picture, frame in zip(pictures, read_json("bits/pixels.json")[name].values()):
        pairs = zip(picture.getdata(), frame["pixel_string"], strict=True)
        picture.putdata([CLEAR if pixel[3] < 128 else WHITE if bit == "1" else BLACK for pixel, bit in pairs])
    return pictures


def within(marked, reach):
    """The pixels at most `reach` from a marked one, in a straight line."""
    (h, w), padded, steps = marked.shape, np.pad(marked, reach), range(2 * reach + 1)
    near = [(y, x) for y in steps for x in steps if (y - reach) ** 2 + (x - reach) ** 2 <= reach**2]
    return np.any([padded[y : y + h, x : x + w] for y, x in near], axis=0)


def loses_a_part(frame, lit):
    return (~within(lit, 2))[frame[..., 3] >= 128].mean() > 0.05


def neighbours(frame, lit):
    """For each pair of opaque neighbours, their greatest difference in a channel, and whether their bits differ."""
    steps, drawn = [], []
    for pixels, bits in ((frame.astype(int), lit), (frame.astype(int).swapaxes(0, 1), lit.T)):
        both = (pixels[1:, :, 3] >= 128) & (pixels[:-1, :, 3] >= 128)
        steps.append(np.abs(pixels[1:] - pixels[:-1])[..., :3].max(2)[both])
        drawn.append((bits[1:] != bits[:-1])[both])
    return np.concatenate(steps), np.concatenate(drawn)


def lines_kept(frame, lit):
    steps, drawn = neighbours(frame, lit)
    return drawn[steps >= 48].mean() if (steps >= 48).any() else None


def false_edges(frame, lit):
    steps, drawn = neighbours(frame, lit)
    return (steps[drawn] < 16).mean() if drawn.any() else None


def flickering(frames, bits, reach=9):
    """How many pixels change their bit from one frame to the next, though nothing within `reach` changes."""
    pairs = zip(frames, frames[1:], bits, bits[1:])
    return sum(int(((lit != then) & ~within((a != b).any(2), reach)).sum()) for a, b, lit, then in pairs)

"""A model of a colour screen, and art for it."""

import random

import numpy as np
from PIL import Image

FLIP_X, FLIP_Y, OPAQUE = 4, 8, 3


def rgb565(picture):
    pixels = np.asarray(picture.convert("RGBA")).astype(np.uint16)
    return (pixels[..., 0] >> 3) << 11 | (pixels[..., 1] >> 2) << 5 | pixels[..., 2] >> 3


def paint(screen, picture, x, y, flags=0, solid=None):
    """Paints on an array of RGB565 values, a pixel at a time."""
    colours, is_opaque = rgb565(picture), np.asarray(picture.convert("RGBA"))[..., 3] >= 128
    for (row, column), colour in np.ndenumerate(colours):
        to_x = x + (picture.width - 1 - column if flags & FLIP_X else column)
        to_y = y + (picture.height - 1 - row if flags & FLIP_Y else row)
        if not (0 <= to_x < screen.shape[1] and 0 <= to_y < screen.shape[0]):
            continue
        if is_opaque[row, column] or flags & 3 == OPAQUE:
            screen[to_y, to_x] = solid if solid is not None else colour * is_opaque[row, column]


def streaky_frames(seed, size, colours, has_clear, count=5):
    """Frames with long runs, noise, equal rows and an equal frame, in exactly that many colours of RGB565."""
    rng = random.Random(seed)
    values = rng.sample(range(65536), colours - has_clear)
    palette = [(value >> 11 << 3, (value >> 5 & 63) << 2, (value & 31) << 3, 255) for value in values]
    palette += [(0, 0, 0, 0)] * has_clear
    pixels = list(palette)
    while len(pixels) < size[0] * size[1] * (count - 1):
        pixels += rng.choice(
            [[rng.choice(palette)] * rng.randrange(1, 4 * size[0]), rng.choices(palette, k=size[0] // 2 + 1)]
        )
    frames = [Image.new("RGBA", size) for _ in range(count - 1)]
    for index, frame in enumerate(frames):
        frame.putdata(pixels[index * size[0] * size[1] :][: size[0] * size[1]])
    return [*frames, frames[1]]


def random_calls(seed, frames, screen, count):
    """Frame, x, y, flags, and a solid colour or None."""
    rng = random.Random(seed)
    w, h = frames[0].size
    return [
        (
            rng.randrange(len(frames)),
            rng.randrange(-w - 1, screen[0] + 2),
            rng.randrange(-h - 1, screen[1] + 2),
            rng.choice([0, 0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y]) | rng.choice([0, 0, 0, OPAQUE]),
            rng.choice([None, None, None, 0xF81E]),
        )
        for _ in range(count)
    ]


def screens_after(frames, calls, screen, background):
    for frame, x, y, flags, solid in calls:
        pixels = np.full(screen[::-1], background, np.uint16)
        paint(pixels, frames[frame], x, y, flags, solid)
        yield pixels

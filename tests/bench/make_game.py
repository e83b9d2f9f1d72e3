"""Draws a game with the mix of real projects: most files are small, and a few large ones hold half of the pixels."""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from bench.make_art import character
from bench.make_large_art import letters
from detection import sheets
from PIL import Image

# Pictures, each with the end of its file's name.
Files = Iterator[tuple[str, Image.Image]]


def enlarged(picture: Image.Image, factor: int, resampling: int = Image.NEAREST) -> Image.Image:
    return picture.resize((picture.width * factor, picture.height * factor), resampling)


def numbered(frames: list[Image.Image]) -> Files:
    return ((f"_{number}", frame) for number, frame in enumerate(frames, 1))


def icons(rng: random.Random) -> Files:
    yield "", rng.choice([sheets.panel, sheets.masonry, lambda _: sheets.figure(rng, (32, 32), 1)[0]])(rng)


def props(rng: random.Random) -> Files:
    yield "", enlarged(sheets.figure(rng, sheets.cell_size(rng), 1)[0], rng.choice([2, 4, 8]), Image.BICUBIC)


def actors(rng: random.Random) -> Files:
    """Sheets of pixel art with an animation in each row."""
    size, columns = sheets.cell_size(rng), rng.choice([4, 6, 8, 10])
    frames = [frame for _ in range(rng.choice([1, 1, 1, 4, 8])) for frame in sheets.figure(rng, size, columns)]
    yield "", enlarged(sheets.lay_out(rng, frames, columns)[0], rng.choice([1, 1, 1, 2, 3]))


def critters(rng: random.Random) -> Files:
    return numbered(sheets.figure(rng, sheets.cell_size(rng), rng.choice([4, 6, 8])))


def painted(rng: random.Random) -> Files:
    frames = character(np.random.default_rng(rng.getrandbits(32)), rng.choice([64, 96, 128, 160]), rng.choice([8, 12]))
    return numbered([enlarged(Image.fromarray(frame), 4, Image.BICUBIC) for frame in frames])


def tiles(rng: random.Random) -> Files:
    side, columns = rng.choice([16, 32, 48, 64]), rng.choice([8, 16, 20])
    yield "", sheets.lay_out(rng, sheets.tiles(rng, (side, side), columns * rng.choice([8, 16])), columns)[0]


def effects(rng: random.Random) -> Files:
    """Large sheets that are mostly clear."""
    frames = sheets.burst(rng, (rng.choice([64, 96, 128]),) * 2, rng.choice([16, 24, 32]))
    yield (
        "",
        enlarged(sheets.lay_out(rng, frames, 8)[0], rng.choice([2, 3]), rng.choice([Image.NEAREST, Image.BILINEAR])),
    )


def backdrops(rng: random.Random) -> Files:
    size = rng.choice([(1280, 720), (1920, 1080), (1920, 1080), (2048, 1536), (3840, 1080)])
    yield "", sheets.scenery(rng).resize(size, rng.choice([Image.NEAREST, Image.BICUBIC]))


PICTURES = {icons: 200, props: 100, actors: 200, critters: 200, painted: 220, tiles: 30, effects: 25, backdrops: 25}


def varied_game(numbers: np.random.Generator, out: Path, percent: int) -> None:
    """At 100 percent, about 1,000 pictures and 200 megapixels. No name tells a cell."""
    rng = random.Random(int(numbers.integers(1 << 32)))
    for draw, pictures in PICTURES.items():
        (folder := out / draw.__name__).mkdir()
        left, names = pictures * percent / 100, map(letters, count())
        while left > 0:
            name = next(names)
            for ending, picture in draw(rng):
                picture.save(folder / f"{name}{ending}.png")
                left -= 1

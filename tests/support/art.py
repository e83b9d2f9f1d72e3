"""Draws small pictures for tests, and compares pictures."""

import random
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from support.tool import celmill, read_json, words

WHITE, BLACK, CLEAR = (255, 255, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)

# The picture whose bytes cli/test_devices.py lists for each layout.
FLAG = "#########. #......... #......... #####..... #......... #......#.. #.......#. #........# ##........ #.#.....##"


def from_rows(rows):
    return Image.fromarray(np.array(rows, np.uint8), "RGBA")


def drawn(text, lit=WHITE, unlit=CLEAR):
    """Rows of # and . with spaces between them."""
    return from_rows([[lit if c == "#" else unlit for c in row] for row in text.split()])


def blob(seed, size=(8, 8)):
    """A figure with a clear border, and another one for each seed."""
    rng = random.Random(seed)
    picture = Image.new("RGBA", size)
    colour = (*(rng.randrange(128, 256) for _ in range(3)), 255)
    ImageDraw.Draw(picture).ellipse([1, 1, size[0] - 2, size[1] - 2], colour)
    picture.putpixel((size[0] // 2, size[1] // 2), (seed % 256, seed // 256 % 256, 0, 255))
    return picture


def speckled(rng, size, colours):
    return from_rows([[rng.choice(colours) for _ in range(size[0])] for _ in range(size[1])])


def sheet(frames, columns=None, margin=0, spacing=0, ground=CLEAR):
    (w, h), columns = frames[0].size, columns or len(frames)
    rows = -(-len(frames) // columns)
    picture = Image.new(
        "RGBA", (2 * margin + columns * (w + spacing) - spacing, 2 * margin + rows * (h + spacing) - spacing), ground
    )
    for index, frame in enumerate(frames):
        picture.alpha_composite(
            frame, (margin + index % columns * (w + spacing), margin + index // columns * (h + spacing))
        )
    return picture


def blobs(count, size=(8, 8)):
    return [blob(seed, size) for seed in range(count)]


def save(path, picture, *format_name, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, *format_name, **options)
    return picture


def save_series(stem, frames):
    for number, frame in enumerate(frames, 1):
        save(f"{stem}_{number}.png", frame)
    return frames


def pixels(picture):
    """Something to compare: the size and the bytes, with no colour under alpha 0."""
    array = np.array((picture if isinstance(picture, Image.Image) else Image.open(picture)).convert("RGBA"))
    array[array[..., 3] == 0] = 0
    return array.shape, array.tobytes()


def all_pixels(pictures):
    return [pixels(picture) for picture in pictures]


def rebuilt(atlas_path):
    """Each sprite's frames, put together again from an atlas without celmill's help."""
    atlas = read_json(atlas_path)
    pages = [Image.open(Path(atlas_path).parent / page["image"]).convert("RGBA") for page in atlas["pages"]]

    def frame_of(sprite, rect):
        frame = Image.new("RGBA", (sprite["w"], sprite["h"]))
        part = pages[rect["page"]].crop((rect["x"], rect["y"], rect["x"] + rect["w"], rect["y"] + rect["h"]))
        frame.paste(part, (rect.get("dx", 0), rect.get("dy", 0)))
        return frame

    return {name: [frame_of(sprite, rect) for rect in sprite["frames"]] for name, sprite in atlas["sprites"].items()}


def loaded(*parts):
    """The frames of each sprite, as celmill reads them."""
    celmill("build -o loaded --to atlas --atlas all --max-size 16384", *words(parts or ["art"]))
    return rebuilt("loaded/sprites.json")

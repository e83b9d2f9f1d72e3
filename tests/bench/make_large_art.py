"""Draws art that is long, large or of many files. The same size gives the same pixels."""

import numpy as np
from bench.make_art import character
from PIL import GifImagePlugin, Image
from support import aseprite
from support.art import save, save_series
from support.tool import write

VIDEO_SIZE = (480, 360)
# Index 0 is clear, and the rest run from dark to light.
VIDEO_PALETTE = [(level, level * 7 // 8, level * 3 // 4, 255 if level else 0) for level in range(256)]


def letters(number):
    """A name with no digits, which would make a series of the files."""
    return "".join(chr(97 + number // 26**place % 26) for place in (2, 1, 0))


def video_frames(count):
    """Waves of light inside an oval, as indexes into VIDEO_PALETTE. No two frames are alike."""
    y, x = np.mgrid[0 : VIDEO_SIZE[1], 0 : VIDEO_SIZE[0]].astype(np.float32)
    distance = np.hypot(x - 240, (y - 180) * 4 / 3)
    for index in range(count):
        t = index / 20
        wave = np.sin(x[:1] / 61 + t) + np.sin(y[:, :1] / 37 - t / 2.3) + np.sin(distance / 29 - t * 0.7)
        yield np.where(distance < 260, np.clip(128 + 60 * wave, 1, 255), 0).astype(np.uint8)


def paletted(indexes):
    picture = Image.fromarray(indexes)
    picture.putpalette([channel for colour in VIDEO_PALETTE for channel in colour[:3]])
    return picture


def png_clip(_rng, out, count):
    for number, indexes in enumerate(video_frames(count), 1):
        paletted(indexes).save(out / f"clip_{number}.png", transparency=0, compress_level=1)


def gif_clip(_rng, out, count):
    # Frame by frame, as Pillow's save holds them all.
    with open(out / "clip.gif", "wb") as file:
        for index, frame in enumerate(map(paletted, video_frames(count))):
            if index == 0:
                file.writelines(GifImagePlugin.getheader(frame, info={"loop": 0, "transparency": 0})[0])
            file.writelines(GifImagePlugin.getdata(frame, duration=50, transparency=0))
        file.write(b";")


def aseprite_clip(_rng, out, count):
    frames = [(50, [aseprite.cel(0, VIDEO_SIZE, indexes.tobytes())]) for indexes in video_frames(count)]
    frames[0][1][:0] = [aseprite.palette(VIDEO_PALETTE), aseprite.layer("video")]
    (out / "clip.aseprite").write_bytes(aseprite.document(VIDEO_SIZE, frames, depth=8))


def large_sheet(rng, out, side):
    """A square of 64x64 cells. One pixel of each holds its row and column, so that none is stored as another."""
    cells = side // 64
    block = np.vstack([np.hstack(character(rng, 64, 16)) for _ in range(16)])
    sheet = np.tile(block, (-(-cells // 16), -(-cells // 16), 1))[:side, :side]
    rows, columns = np.mgrid[0:cells, 0:cells]
    sheet[32::64, 32::64] = np.dstack([rows, columns, rows ^ columns, np.full_like(rows, 255)])
    Image.fromarray(sheet).save(out / "sheet (64x64).png", compress_level=1)


def game(rng, out, count):
    """`count` pictures: of each hundred, 60 sheets in actors/, 10 in effects/, and three series of ten in items/."""

    def sheet(rows):
        return Image.fromarray(np.vstack([np.hstack(character(rng, 32, 8)) for _ in range(rows)]))

    def draw_then_copy(paths, most_drawn, rows):
        for number, path in enumerate(paths):
            if number < most_drawn:
                save(path, sheet(rows))
            else:
                write(path, paths[number % most_drawn].read_bytes())

    series, effects = count * 3 // 100, count // 10
    actors = range(count - 10 * series - effects)
    # Drawing is slow, and a build does the same work on a copy.
    draw_then_copy([out / "actors" / letters(each // 50) / f"{letters(each)}.png" for each in actors], 600, 4)
    draw_then_copy([out / "effects" / f"{letters(each)}.png" for each in range(effects)], 100, 1)
    for number in range(series):
        save_series(out / "items" / letters(number), map(Image.fromarray, character(rng, 32, 10)))


def icons(rng, out, count):
    """Strips so small that a build's time goes on their names and settings, in folders of 50."""
    for number in range(count):
        strip = Image.fromarray(rng.integers(0, 256, (8, 16, 3), np.uint8))
        save(out / letters(number // 50) / f"{letters(number)}.png", strip)

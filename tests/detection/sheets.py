"""Pictures whose grids are known: generated ones, and real frames laid out afresh."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIDES = [8, 10, 12, 16, 16, 16, 18, 20, 24, 24, 28, 30, 32, 32, 32, 32, 36, 40, 48, 48, 50, 64, 64, 80, 96]


def colour(rng):
    return (*(rng.randrange(30, 256) for _ in range(3)), 255)


def cell_size(rng):
    w = rng.choice(SIDES) if rng.random() < 0.85 else rng.randrange(9, 70)
    return (w, w) if rng.random() < 0.6 else (w, max(8, round(w * rng.uniform(0.55, 1.9))))


def figure(rng, size, count):
    """A few outlined parts that sway. It may fill its cell, or stand small and off centre."""
    w, h = size
    spread = rng.choice([0.4, 0.6, 0.8, 1.0, 1.2])
    centre = (0.5 + rng.uniform(-0.3, 0.3) * max(0, 1 - spread), 0.5 + rng.choice([0, 0.4]) * max(0, 1 - spread))
    sway = rng.choice([0.02, 0.05, 0.1])
    parts = [(0, 0, 0.25, 0.35, 0, colour(rng))]
    for _ in range(rng.randrange(2, 7)):
        place = (rng.uniform(-0.3, 0.3), rng.uniform(-0.3, 0.3), rng.uniform(0.06, 0.22), rng.uniform(0.06, 0.22))
        parts.append((*place, rng.uniform(0, 6.3), colour(rng)))
    edge = rng.choice([None, (20, 16, 28, 255)])
    frames = []
    for index in range(count):
        frames.append(Image.new("RGBA", size))
        for x, y, rx, ry, phase, fill in parts:
            angle = phase + 6.283 * index / count
            x, y = x + sway * math.sin(angle), y + sway * math.cos(angle)
            box = [(x - rx, y - ry), (x + rx, y + ry)]
            box = [((centre[0] + bx * spread) * w, (centre[1] + by * spread) * h) for bx, by in box]
            ImageDraw.Draw(frames[-1]).ellipse(box, fill, edge)
    return frames


def burst(rng, size, count):
    """An effect that grows and falls apart."""
    w, h = size
    sparks = [(rng.uniform(0, 6.3), rng.uniform(0.2, 1), colour(rng)) for _ in range(rng.randrange(5, 16))]
    frames = []
    for index in range(count):
        t = (index + 1) / (count + 1)
        frames.append(Image.new("RGBA", size))
        for angle, speed, fill in sparks:
            x, y = w * (0.5 + 0.42 * t * speed * math.cos(angle)), h * (0.5 + 0.42 * t * speed * math.sin(angle))
            radius = min(size) * 0.7 * t * (1 - t) ** 1.5
            ImageDraw.Draw(frames[-1]).ellipse([x - radius, y - radius, x + radius, y + radius], fill)
    return frames


def items(rng, size, count):
    return [figure(rng, size, 1)[0] for _ in range(count)]


def tiles(rng, size, count):
    grounds = [colour(rng) for _ in range(rng.randrange(2, 6))]
    frames = []
    for _ in range(count):
        frames.append(Image.new("RGBA", size, rng.choice(grounds)))
        for _ in range(rng.randrange(2, 9)):
            x, y = rng.randrange(size[0]), rng.randrange(size[1])
            ImageDraw.Draw(frames[-1]).rectangle(
                [x, y, x + rng.randrange(size[0] // 2), y + rng.randrange(4)], rng.choice(grounds)
            )
    is_sparse = rng.random() < 0.5
    return [items(rng, size, 1)[0] if is_sparse and rng.random() < 0.4 else frame for frame in frames]


def masonry(rng):
    """One picture: a tile of bricks or planks, which repeats within itself."""
    side = rng.choice([16, 16, 16, 24, 32, 32, 64])
    base, brick = colour(rng), (rng.choice([5, 7, 8, side]), rng.choice([4, 4, 5, 8]))
    picture = Image.new("RGBA", (side, side), (*(c // 2 for c in base[:3]), 255))
    for y in range(0, side, brick[1]):
        x = -rng.randrange(brick[0])
        while x < side:
            length = brick[0] + rng.choice([0, 0, 1, 3])
            ImageDraw.Draw(picture).rectangle(
                [x, y, x + length - 2, y + brick[1] - 2], (*(c - rng.choice([0, 0, 25]) for c in base[:3]), 255)
            )
            x += length
    return picture


def lettering(rng):
    """One picture: a line or two of text in one colour."""
    lines = [
        "".join(rng.choice("ABCDEGHIKLMNOPRSTUWY aeilnrst") for _ in range(rng.randrange(4, 11)))
        for _ in range(rng.choice([1, 1, 2]))
    ]
    mask = Image.new("L", (80, 32))
    ImageDraw.Draw(mask).text((0, 0), "\n".join(lines), 255, ImageFont.load_default(), align="center")
    mask = mask.crop(mask.getbbox())
    mask = mask.resize((round(mask.width * rng.choice([0.7, 1, 1, 2])), mask.height), Image.NEAREST)
    picture = Image.new(
        "RGBA",
        (mask.width + rng.choice([0, 0, 2, -mask.width % 8]), mask.height + rng.choice([0, -mask.height % 8])),
        rng.choice([(0, 0, 0, 255), 0]),
    )
    picture.paste(rng.choice([(255, 255, 255, 255), colour(rng)]), (0, 0), mask)
    return picture


def headline(rng):
    """One picture: a word in large letters that each have the same room."""
    word, zoom = [rng.choice("ABCDEGHIKLMNOPRSTUVY") for _ in range(rng.randrange(4, 10))], rng.choice([1, 2, 3, 4, 6])
    pitch = rng.choice([6, 7, 8])
    mask = Image.new("L", (pitch * len(word), 12))
    for index, letter in enumerate(word):
        ImageDraw.Draw(mask).text((pitch * index + pitch // 7, 0), letter, 255, ImageFont.load_default())
    picture = Image.new("RGBA", mask.size)
    picture.paste(colour(rng), mask=mask)
    return picture.resize((mask.width * zoom, 12 * zoom), Image.NEAREST)


def cards(rng, size, count):
    """Figures on plates that touch each other."""
    plate, edge = colour(rng), colour(rng)
    frames = []
    for face in rng.choice([items, figure])(rng, size, count):
        frames.append(Image.new("RGBA", size))
        ImageDraw.Draw(frames[-1]).rounded_rectangle([0, 0, size[0] - 1, size[1] - 1], size[0] // 12, plate, edge)
        frames[-1].alpha_composite(face)
    return frames


def scenery(rng):
    """One picture: a sky, hills, and things standing about."""
    w, h = rng.choice([(128, 64), (160, 96), (320, 180), (256, 128), (200, 120), (64, 64), (240, 48), (96, 32)])
    picture = Image.new("RGBA", (w, h), rng.choice([colour(rng), (0, 0, 0, 0)]))
    for layer in range(rng.randrange(1, 4)):
        waves = [(rng.uniform(0.01, 0.15), rng.uniform(0, 6.3)) for _ in range(3)]
        ridge = [(x, h * (0.5 + 0.15 * layer + 0.05 * sum(math.sin(x * k + p) for k, p in waves))) for x in range(w)]
        ImageDraw.Draw(picture).polygon([*ridge, (w, h), (0, h)], colour(rng))
    for thing in items(rng, (h // 3, h // 3), rng.randrange(6)):
        picture.alpha_composite(thing, (rng.randrange(w - h // 3), rng.randrange(h - h // 3)))
    return picture


def specks(rng):
    """One picture: stars, snow or rain, which may keep to the tiles that they were drawn in."""
    w, h = rng.choice([(128, 128), (256, 256), (320, 180), (256, 128), (160, 144), (512, 256), (80, 160)])
    picture = Image.new("RGBA", (w, h), rng.choice([(0, 0, 0, 255), colour(rng), 0]))
    step, inks, tail = rng.choice([1, 1, 8, 16]), [colour(rng), colour(rng)], rng.choice([0, 0, 0, 3])
    for _ in range(rng.randrange(10, 120)):
        x, y, side = rng.randrange(0, w, step) + step // 3, rng.randrange(0, h, step) + step // 3, rng.randrange(3)
        ImageDraw.Draw(picture).ellipse([x, y, x + side, y + side + tail], rng.choice(inks))
    return picture


def panel(rng):
    """One picture: a button or a bar, which may have a word on it."""
    w, h = rng.choice([32, 48, 60, 64, 96, 100, 128, 190]), rng.choice([8, 12, 16, 24, 32, 48])
    picture = Image.new("RGBA", (w, h))
    draw = ImageDraw.Draw(picture)
    if rng.random() < 0.7:
        draw.rounded_rectangle(
            [0, 0, w - 1, h - 1], rng.randrange(h // 3), colour(rng), colour(rng), rng.randrange(1, 3)
        )
    if rng.random() < 0.4:
        return picture
    elif rng.random() < 0.4:
        fill, fade = colour(rng), rng.choice([0, 0, 1, 2])
        for y in range(h):
            draw.line([0, y, w, y], (*(max(0, c - fade * y) for c in fill[:3]), 255))
        return picture
    word = "".join(rng.choice("ABCDEFGHIKLMNOPRSTUWY") for _ in range(rng.randrange(3, 3 + w // 10)))
    mask = Image.new("L", (8 * len(word), 12))
    ImageDraw.Draw(mask).text((0, 0), word, 255, ImageFont.load_default())
    room = (round(w * rng.uniform(0.6, 0.95)), round(h * 0.7))
    picture.paste(
        colour(rng), ((w - room[0]) // 2, (h - room[1]) // 2), mask.crop(mask.getbbox()).resize(room, Image.NEAREST)
    )
    return picture


def lay_out(rng, frames, columns=None):
    """The frames as a strip or a block, with the habits of real sheets. Returns the picture and its grid."""
    (w, h), count = frames[0].size, len(frames)
    columns = columns or rng.choice(
        [count] * 5 + [1] + [math.ceil(count / rng.randrange(2, 5))] * (4 if count > 5 else 0)
    )
    columns = math.isqrt(2 * count) if count > 24 and columns in (1, count) and rng.random() < 0.8 else columns
    rows = math.ceil(count / columns)
    boxes = [frame.getbbox() for frame in frames if frame.getbbox()]
    is_snug = boxes and min(box[0] for box in boxes) == 0 and max(box[2] for box in boxes) == w
    # Only art that reaches the edge of its cell can show where the cell ends and the gap starts.
    margin, spacing = rng.choice([(0, 0)] * 8 + [(0, 1), (0, 2), (1, 1), (1, 2), (1, 2), (2, 2)]) if is_snug else (0, 0)
    # Around a figure, gaps of twice the margin are just a larger cell.
    if spacing == 2 * margin and frames[0].getchannel("A").getextrema()[0] == 0:
        margin = spacing = 0
    sheet = Image.new(
        "RGBA", (2 * margin + columns * (w + spacing) - spacing, 2 * margin + rows * (h + spacing) - spacing)
    )
    extrusion = int((margin, spacing) == (1, 2) and w == h and rows > 1 and rng.random() < 0.8)
    for index, frame in enumerate(frames):
        frame = Image.fromarray(np.pad(np.array(frame), [(extrusion, extrusion)] * 2 + [(0, 0)], "edge"))
        sheet.paste(
            frame,
            (
                margin - extrusion + index % columns * (w + spacing),
                margin - extrusion + index // columns * (h + spacing),
            ),
        )
    for row in range(rows if rows > 2 and columns > 3 and rng.random() < 0.4 else 0):
        if row > 0:
            top = margin + row * (h + spacing)
            sheet.paste(
                (0, 0, 0, 0), (margin + rng.randrange(2, columns + 1) * (w + spacing), top, sheet.width + w, top + h)
            )
    if rng.random() < 0.12:
        sheet = Image.alpha_composite(
            Image.new("RGBA", sheet.size, rng.choice([(255, 0, 255, 255), colour(rng)])), sheet
        )
    return sheet, (w, h, margin, spacing)


def generated(rng):
    """A picture and its grid: cell width, cell height, margin and spacing."""
    singles = [scenery, scenery, panel, panel, masonry, lettering, headline, None, None]
    kind = rng.choice([figure] * 7 + [burst] * 2 + [items] * 2 + [tiles, cards] + singles)
    if kind in singles:
        picture = kind(rng) if kind else figure(rng, cell_size(rng), 1)[0]
        return picture, (*picture.size, 0, 0)
    size = cell_size(rng) if kind is not tiles else (rng.choice([8, 16, 16, 18, 24, 32, 48]),) * 2
    frames = kind(
        rng, size, rng.choice([2, 3, 4, 4, 5, 6, 6, 8, 8, 10, 12, 16]) * (rng.choice([2, 6]) if kind is tiles else 1)
    )
    if kind is figure and rng.random() < 0.3:
        frames += figure(rng, size, len(frames)) + figure(rng, size, len(frames))
    return lay_out(rng, frames)


def cells_of(sheet, grid):
    w, h, margin, spacing = grid
    xs, ys = range(margin, sheet.width - w + 1, w + spacing), range(margin, sheet.height - h + 1, h + spacing)
    cells = [sheet.crop((x, y, x + w, y + h)) for y in ys for x in xs]
    return [cell for cell in cells if cell.getchannel("A").getbbox()]


def remixed(rng, frames):
    """Some of a real sprite's frames as a new sheet, or one of them alone."""
    count = 1 if rng.random() < 0.25 else rng.randrange(2, max(3, min(len(frames), 16) + 1))
    start = rng.randrange(max(1, len(frames) - count + 1))
    frames = frames[start : start + count]
    if rng.random() < 0.3:
        boxes = [frame.getchannel("A").getbbox() for frame in frames]
        box = [pick(each[side] for each in boxes) for side, pick in enumerate((min, min, max, max))]
        frames = [frame.crop(box) for frame in frames] if min(box[2] - box[0], box[3] - box[1]) >= 8 else frames
    if rng.random() < 0.3:
        w, h = frames[0].size
        roomy = [side + rng.choice([0, 1, 2, -side % 8, side // 2, side]) for side in (w, h)]
        roomy = [max(roomy)] * 2 if rng.random() < 0.4 else roomy
        left, top = (roomy[0] - w) // 2, rng.choice([(roomy[1] - h) // 2, roomy[1] - h])
        frames = [frame.crop((-left, -top, roomy[0] - left, roomy[1] - top)) for frame in frames]
    if rng.random() < 0.15 and max(frames[0].size) <= 32:
        frames = [frame.resize((2 * frame.width, 2 * frame.height), Image.NEAREST) for frame in frames]
    if rng.random() < 0.15 and len(frames) > 2:
        # The rows of a character's sheet: the same walk, facing other ways.
        frames = frames[:4]
        return lay_out(
            rng,
            [frame.transpose(Image.FLIP_LEFT_RIGHT) if row % 2 else frame for row in range(4) for frame in frames],
            len(frames),
        )
    return lay_out(rng, frames) if len(frames) > 1 else (frames[0], (*frames[0].size, 0, 0))

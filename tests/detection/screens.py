"""What small screens show. Each is one picture, though its parts are alike and evenly spaced."""

import numpy as np
from detection import lettering
from PIL import Image, ImageDraw, ImageFont, ImageOps

SIZES = [(128, 64)] * 5 + [(240, 240)] * 3 + [(128, 32), (128, 128), (160, 128), (240, 135), (320, 240), (84, 48)]


def font_of(rng, size):
    return ImageFont.truetype(rng.choice(lettering.FONTS), max(7, size))


def symbol(rng, w, h):
    mask = Image.new("L", (w, h))
    draw, box, width = ImageDraw.Draw(mask), (0, 0, w - 1, h - 1), rng.choice([1, 2, 3, max(w, h)])
    style = rng.randrange(6)
    if style < 2:
        draw.ellipse(box, outline=255, width=min(width, w // 2, h // 2) or 1)
        if rng.random() < 0.5:
            draw.ellipse((w // 3, h // 3, 2 * w // 3, 2 * h // 3), fill=255 * (width <= 3))
    elif style == 2:
        draw.rectangle(box, outline=255, width=min(width, w // 2, h // 2) or 1)
    elif style == 3:
        draw.arc(box, *rng.choice([(180, 360), (0, 180)]), fill=255, width=min(width, 5))
    elif style == 4:
        draw.polygon([(rng.randrange(w), rng.randrange(h)) for _ in range(rng.randint(3, 7))], fill=255)
    else:
        draw.text((w // 2, h // 2), rng.choice("0123456789X<>^+#@"), 255, font_of(rng, h), "mm")
    return mask


def face(rng, screen):
    w, h = screen.size
    eye = symbol(rng, rng.randint(w // 8, 3 * w // 7), rng.randint(h // 6, 3 * h // 4))
    apart = rng.choice([w // 4, rng.randint(eye.width // 2 + 1, (w - eye.width) // 2)])
    left, top = (w - eye.width) // 2 + rng.choice([0, 0, rng.randint(-8, 8)]), (h - eye.height) // rng.choice([2, 2, 4])
    screen.paste(eye, (left - apart, top))
    screen.paste(rng.choice([eye, ImageOps.mirror(eye)]), (left + apart, top))
    if rng.random() < 0.4:
        mouth = symbol(rng, rng.randint(w // 6, w // 2), h // 6)
        screen.paste(mouth, ((w - mouth.width) // 2, 4 * h // 5))


def menu(rng, screen):
    pitch = rng.choice([8, 10, 12, 16, 16, screen.height // 4])
    draw, font, rows = ImageDraw.Draw(screen), font_of(rng, pitch - rng.randint(1, 4)), screen.height // pitch
    chosen, left = rng.randrange(2 * rows), rng.randint(0, 12)
    for row in range(rng.choice([rows, rng.randint(1, rows)])):
        draw.rectangle((0, row * pitch, screen.width, (row + 1) * pitch - 1), 255 * (row == chosen))
        draw.text((left, row * pitch), lettering.words(rng), 255 * (row != chosen), font)


def icons(rng, screen):
    top = rng.choice([8, 10, 12, 16])
    ImageDraw.Draw(screen).text((2, 0), lettering.words(rng), 255, font_of(rng, top - 1))
    columns, rows = rng.randint(2, 5), rng.randint(1, 1 + screen.height // 64)
    w, h = screen.width // columns, (screen.height - top) // rows
    side = max(4, min(w, h) - rng.randint(2, 8))
    for row, column in np.ndindex(rows, columns):
        screen.paste(symbol(rng, side, side), (column * w + (w - side) // 2, top + row * h + (h - side) // 2))


def clock(rng, screen):
    text = f"{rng.randrange(24):02}" + rng.choice([":", ":", "\n"]) + f"{rng.randrange(60):02}"
    size = round(min(screen.height / 2, screen.width / 3.2) * rng.uniform(0.6, 1))
    ImageDraw.Draw(screen).text((screen.width // 2, screen.height // 2), text, 255, font_of(rng, size), "mm")


def logo(rng, screen):
    side = rng.randint(8, min(screen.size))
    mask = rng.choice([lettering.set_in_type, lettering.set_in_squares, lambda rng: symbol(rng, side, side)])(rng)
    screen.paste(mask, ((screen.width - mask.width) // 2, (screen.height - mask.height) // 2))


def screen(rng):
    mask = Image.new("L", rng.choice(SIZES))
    rng.choice([face, face, face, menu, menu, icons, clock, logo])(rng, mask)
    if rng.random() < 0.15:
        ImageDraw.Draw(mask).rectangle((0, 0, mask.width - 1, mask.height - 1), outline=255)
    if mask.height <= 64 or rng.random() < 0.5:
        mask = mask.point(lambda value: 255 * (value > 96))
    bright = tuple(rng.choices(range(80, 256), k=3))
    colours = rng.choice([("black", "white"), ("black", "white"), ("white", "black"), ("black", bright)])
    return np.array(ImageOps.colorize(mask, *colours).convert("RGBA"))

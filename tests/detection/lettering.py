"""Titles and labels. Each is one picture, though its letters lie apart and may be evenly spaced."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

# Debian's fonts-dejavu-core.
FONTS = [f"DejaVu{family}{weight}.ttf" for family in ("Sans", "SansMono", "Serif") for weight in ("", "-Bold")]


def words(rng):
    def word():
        return "".join(rng.choices("ETAOINSRHLDCUMPGWYBVKEAO", k=rng.randint(2, 8)))

    return rng.choice([str.upper, str.upper, str.title, str.lower])(
        " ".join(word() for _ in range(rng.choice([1, 1, 2, 3])))
    )


def set_in_type(rng):
    font = ImageFont.truetype(rng.choice(FONTS), rng.choice([9, 11, 14, 18, 24, 32, 48]))
    text = "\n".join(words(rng) for _ in range(rng.choice([1, 1, 1, 2, 3])))
    mask = Image.new("L", (font.size * 30, font.size * 5))
    ImageDraw.Draw(mask).text((8, 8), text, 255, font, align=rng.choice(["left", "center"]))
    left, top, right, bottom = mask.getbbox()
    room = rng.choice([0, 0, 1, 2, 5])
    return mask.crop((left - room, top - room, right + room, bottom + room))


def set_in_squares(rng):
    """As the fonts of arcade games are."""
    side, font, text = rng.choice([8, 8, 8, 12, 16]), ImageFont.truetype(rng.choice(FONTS), 24), words(rng).upper()
    mask, inked = Image.new("L", (side * len(text), side)), side - rng.choice([0, 1, 1, 2])
    for index, letter in enumerate(text):
        glyph = Image.new("L", (32, 32))
        ImageDraw.Draw(glyph).text((2, 0), letter, 255, font)
        if letter != " ":
            width = inked // 2 if letter == "I" else inked
            mask.paste(glyph.crop(glyph.getbbox()).resize((width, inked)), (index * side + (inked - width) // 2, 0))
    return mask


def title(rng):
    mask = rng.choice([set_in_type, set_in_type, set_in_squares])(rng)
    if mask.height <= 16 or rng.random() < 0.5:
        mask = mask.point(lambda value: 255 * (value > 96))
    top = np.array(rng.choices(range(60, 256), k=3))
    bottom = rng.choice([top, np.array(rng.choices(range(256), k=3))])
    colours = np.linspace(top, bottom, mask.height)[:, None].repeat(mask.width, 1)
    letters = Image.fromarray(np.dstack([colours, mask]).astype(np.uint8))
    picture = Image.new("RGBA", mask.size)
    if rng.random() < 0.5:
        is_shadow = rng.random() < 0.5
        edge = mask if is_shadow else mask.filter(ImageFilter.MaxFilter(3))
        picture.paste((20, 16, 28, 255), (int(is_shadow),) * 2, edge)
    return np.array(Image.alpha_composite(picture, letters))

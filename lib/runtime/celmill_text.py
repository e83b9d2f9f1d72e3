"""Writes text with the sprites that celmill generates, in MicroPython. Use it through the module celmill.

    celmill.draw_text(oled, font, "Score %04d" % score, 0, 0)

This file may be shipped with no licence notice.
"""

import celmill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def glyph_of(font: "Any", code_point: int) -> "int | None":
    """The frame of a character, or None."""
    runs = font.GLYPHS
    low, high = 0, len(runs)
    while low < high:
        middle = (low + high) // 2
        first, count, frame = runs[middle]
        if code_point < first:
            high = middle
        elif code_point >= first + count:
            low = middle + 1
        else:
            return int(frame + code_point - first)
    return None


def _write(font: "Any", text: str, left: int, y: int, put: "Any", screen: "Any", style: "int | None") -> int:
    """Calls put for each glyph as one would call draw, and returns the pen's last x; with no put, its greatest."""
    x = right = left
    for character in text:
        if character == "\n":
            x, y = left, y + (font.LINE_HEIGHT or font.H)
            continue
        frame = glyph_of(font, ord(character))
        if frame is None and character != " ":
            frame = glyph_of(font, ord("?"))
        if frame is not None and put:
            put(screen, font, frame, x + font.GLYPH_X, y + font.GLYPH_Y, style)
        x += font.WIDTHS[frame] if font.WIDTHS and frame is not None else font.SPACE
        right = max(right, x)
    return x if put else right


def text_width(font: "Any", text: str) -> int:
    """How far the longest line of the text moves the pen, in pixels."""
    return _write(font, text, 0, 0, None, None, 0)


def draw_text(screen: "Any", font: "Any", text: str, x: int, y: int, flags: int = 0) -> int:
    """Draws text with its top left corner at (x, y), and returns the x at which more would follow.

    A line feed starts a line. A character that the font lacks is its "?", or else a space. flags are those of draw.
    """
    end = _write(font, text, x, y, celmill.draw, screen, flags)
    # A font file's glyphs may overlap, so opaque ones are drawn again over what their neighbours erased.
    if flags & 3 == celmill.OPAQUE and font.LINE_HEIGHT:
        draw_text(screen, font, text, x, y, flags & ~3)
    return end


def _paint_glyph(canvas: "Any", font: "Any", frame: int, x: int, y: int, color: "int | None") -> None:
    celmill.paint(canvas, font, frame, x, y, 0, color)


def paint_text(canvas: "Any", font: "Any", text: str, x: int, y: int, color: "int | None" = None) -> int:
    """The same on a canvas, in one colour of RGB565, or in the font's own."""
    return _write(font, text, x, y, _paint_glyph, canvas, color)


def format_number(value: int, digits: int = 0) -> str:
    """value in decimal, padded with zeros to that many digits."""
    text = str(abs(value))
    return ("-" if value < 0 else "") + "0" * (digits - len(text)) + text


def draw_number(screen: "Any", font: "Any", value: int, digits: int, x: int, y: int, flags: int = 0) -> int:
    return draw_text(screen, font, format_number(value, digits), x, y, flags)


def paint_number(
    canvas: "Any", font: "Any", value: int, digits: int, x: int, y: int, color: "int | None" = None
) -> int:
    return paint_text(canvas, font, format_number(value, digits), x, y, color)

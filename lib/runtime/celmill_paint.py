"""Paints the sprites that celmill generates on a colour screen, in MicroPython. Use it through the module celmill.

    strip = celmill.Canvas(240, 16, swap_bytes=True)
    for strip.y in range(0, 240, 16):
        strip.fill(strip.color(celmill.rgb(0, 0, 64)))
        celmill.paint(strip, hero, frame, x, y)
        spi.write(strip.pixels)

This file may be shipped with no licence notice.
"""

import celmill
import framebuf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Rows are read into this, as many as fit, so no frame is ever in memory whole.
_rows = bytearray(2048)


def rgb(r: int, g: int, b: int) -> int:
    """A colour in RGB565, from channels of 0 to 255."""
    return (r & 0xF8) << 8 | (g & 0xFC) << 3 | b >> 3


def _swapped(color: int) -> int:
    return (color & 0xFF) << 8 | color >> 8


class Canvas(framebuf.FrameBuffer):  # type: ignore[misc]
    """A window on a colour screen: all of it, or one strip at a time. Its first pixel is at (x, y) of the screen.

    swap_bytes puts the high byte first, as SPI panels want. pixels may be a driver's own buffer.
    """

    def __init__(self, w: int, h: int, swap_bytes: bool = False, pixels: "Any" = None) -> None:
        self.pixels = bytearray(2 * w * h) if pixels is None else pixels
        self.x = self.y = 0
        self.w, self.h, self.swap_bytes = w, h, swap_bytes
        super().__init__(self.pixels, w, h, framebuf.RGB565)

    def color(self, color: int) -> int:
        """An RGB565 colour as fill and the other methods of FrameBuffer need it on this canvas."""
        return _swapped(color) if self.swap_bytes else color


def _palette(colors: "list[int]", has_clear: bool) -> "tuple[Any, int]":
    """A palette and a key for blit. It compares the key after the palette, so the key is a colour not in use."""
    palette = framebuf.FrameBuffer(bytearray(2 * len(colors)), len(colors), 1, framebuf.RGB565)
    for index, color in enumerate(colors):
        palette.pixel(index, 0, color)
    if not has_clear:
        return palette, -1
    key = 0
    while key in colors:
        key += 1
    palette.pixel(0, 0, key)
    return palette, key


def _own_palette(sprite: "Any", swap: bool, has_clear: bool) -> "Any":
    name = "_palette%d%d" % (swap, has_clear)  # noqa: UP031
    if not hasattr(sprite, name):
        setattr(sprite, name, _palette([_swapped(each) if swap else each for each in sprite.PALETTE], has_clear))
    return getattr(sprite, name)


def _read(sprite: "Any", at: int, into: "Any") -> None:
    """Fills into from the sprite's data, as far as that goes."""
    if sprite.DATA is not None:
        data = memoryview(sprite.DATA)[at : at + len(into)]
        into[: len(data)] = data
        return
    if not hasattr(sprite, "_file"):
        sprite._file = open(sprite.FILE, "rb")  # noqa: SIM115
    sprite._file.seek(at)
    sprite._file.readinto(into)


def _unpack_rows(sprite: "Any", first: int, count: int, pixels: "Any", image: "Any") -> None:
    """celmill.h describes the format. A row of runs is shorter than a plain one."""
    width, run_bits, size = sprite.OFFSET_BYTES, sprite.RUN_BITS, len(pixels) // count
    offsets, runs = bytearray(count * width), bytearray(size)
    _read(sprite, first * width, offsets)
    for row in range(count):
        offset = int.from_bytes(offsets[row * width : (row + 1) * width], "little")
        if offset < sprite.RUNS_AT:
            _read(sprite, offset, pixels[row * size : (row + 1) * size])
            continue
        _read(sprite, offset, runs)
        x = at = 0
        while x < sprite.W:
            code = runs[at]
            length = (code >> run_bits if run_bits < 8 else code & 0x7F) + 1
            if run_bits < 8:
                image.hline(x, row, length, code & ((1 << run_bits) - 1))
            elif code & 0x80:
                image.hline(x, row, length, runs[at + 1])
            else:
                pixels[row * size + x : row * size + x + length] = runs[at + 1 : at + 1 + length]
            at += 1 if run_bits < 8 else 2 if code & 0x80 else 1 + length
            x += length


def _swap_pairs(pixels: "Any") -> bytearray:
    """Swaps each pixel's bytes at the speed of blit, as the two columns of an 8-bit picture."""
    result, count = bytearray(len(pixels)), len(pixels) // 2
    before, after = (framebuf.FrameBuffer(each, 2, count, framebuf.GS8) for each in (pixels, result))
    after.blit(before, 1, 0)
    after.blit(before, -1, 0)
    return result


def _paint_rows(
    canvas: "Any", sprite: "Any", frame: int, x: int, y: int, flags: int, palette: "Any", key: int, swap: bool = False
) -> None:
    """Rows are copied even from memory: blit reads RGB565 as words, and frozen bytes may start at an odd address."""
    w, h = sprite.W, sprite.H
    size = sprite.FRAME_BYTES // h
    buffer = memoryview(_rows if size <= len(_rows) else bytearray(size))
    top, bottom = max(0, -y), min(h, canvas.h - y) if isinstance(canvas, Canvas) else h
    while top < bottom:
        count = min(bottom - top, len(buffer) // size)
        row = frame * h + (h - top - count if flags & celmill.FLIP_Y else top)
        pixels = buffer[: count * size]
        image = framebuf.FrameBuffer(pixels, w, count, sprite.FORMAT)
        if sprite.COMPRESSED:
            _unpack_rows(sprite, row, count, pixels, image)
        else:
            _read(sprite, row * size, pixels)
        if swap:
            image = framebuf.FrameBuffer(_swap_pairs(pixels), w, count, sprite.FORMAT)
        canvas.blit(celmill._with_flips(image, w, count, sprite.FORMAT, flags), x, y + top, key, palette)
        top += count


def _paint_mask(canvas: "Any", sprite: "Any", frame: int, x: int, y: int, flags: int, color: int) -> None:
    palette, key = _palette([0, color], True)
    shape = celmill._source(sprite, sprite.MASK, frame, sprite.MASK_BYTES, sprite.MASK_FORMAT, flags)
    canvas.blit(shape, x, y, key, palette)


def paint(canvas: "Any", sprite: "Any", frame: int, x: int, y: int, flags: int = 0, color: "int | None" = None) -> None:
    """Paints a frame with its top left corner at (x, y) of the screen, clipped to a Canvas or any RGB565 FrameBuffer.

    flags are the flips, and OPAQUE, which paints the clear pixels black. color paints a colour sprite all in that
    colour, and the lit pixels of a 1-bit one. A Canvas gets every sprite in its own byte order. A plain FrameBuffer
    gets the high byte first only from the layout rgb565-be.
    """
    if not 0 <= frame < sprite.FRAMES:
        raise IndexError("the sprite has no such frame")
    swap = is_data_swapped = getattr(sprite, "SWAP_BYTES", False)
    if isinstance(canvas, Canvas):
        x, y, swap = x - canvas.x, y - canvas.y, bool(canvas.swap_bytes)
        if y >= canvas.h or y + sprite.H <= 0 or x >= canvas.w or x + sprite.W <= 0:
            return
    if color is not None and swap:
        color = _swapped(color)
    is_opaque = flags & 3 == celmill.OPAQUE
    has_mask = sprite.MASK and not is_opaque
    if hasattr(sprite, "PALETTE"):
        has_clear = sprite.HAS_CLEAR and not is_opaque
        if color is None:
            palette, key = _own_palette(sprite, swap, has_clear)
        else:
            palette, key = _palette([color] * len(sprite.PALETTE), has_clear)
        _paint_rows(canvas, sprite, sprite.STORED[frame] if sprite.STORED else frame, x, y, flags, palette, key)
    elif sprite.FORMAT == framebuf.RGB565:
        if has_mask:
            _paint_mask(canvas, sprite, frame, x, y, flags, color or 0)
        if color is None:
            key = 0 if has_mask or (flags & celmill._SKIP_BLACK and not is_opaque) else -1
            _paint_rows(canvas, sprite, frame, x, y, flags, None, key, swap != is_data_swapped)
        elif not has_mask:
            canvas.fill_rect(x, y, sprite.W, sprite.H, color)
    elif sprite.FORMAT == framebuf.GS4_HMSB:
        raise ValueError("a grey sprite cannot be painted; build it with --layout indexed")
    else:
        if has_mask:
            _paint_mask(canvas, sprite, frame, x, y, flags, 0)
        palette, key = _palette([0, 0xFFFF if color is None else color], not is_opaque)
        image = celmill._source(sprite, sprite.DATA, frame, sprite.FRAME_BYTES, sprite.FORMAT, flags)
        canvas.blit(image, x, y, key, palette)

"""Paints the sprites that celmill generates on a colour screen, in MicroPython. Use it through the module celmill.

    strip = celmill.Canvas(240, 16, swap_bytes=True)
    for strip.y in range(0, 240, 16):
        strip.fill(strip.color(celmill.rgb(0, 0, 64)))
        celmill.paint(strip, hero, frame, x, y)
        spi.write(strip.pixels)

This file may be shipped with no licence notice.
"""

import celmill
import celmill_read
import framebuf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The palette for a shape in one colour.
_solid = framebuf.FrameBuffer(bytearray(512), 256, 1, framebuf.RGB565)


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


def _solid_key(color: int, count: int, has_clear: bool) -> int:
    """Sets that many entries of _solid. blit compares its key after the palette, so the key is another colour."""
    _solid.hline(0, 0, count, color)
    if not has_clear:
        return -1
    _solid.pixel(0, 0, color ^ 1)
    return color ^ 1


def _own_palette(plane: "Any", swap: bool, has_clear: bool) -> "Any":
    """An indexed sprite's palette and key for blit."""
    kind = 2 * swap + has_clear
    if kind not in plane.palettes:
        colors = [_swapped(each) for each in plane.sprite.PALETTE] if swap else plane.sprite.PALETTE
        palette = framebuf.FrameBuffer(bytearray(2 * len(colors)), len(colors), 1, framebuf.RGB565)
        for index, color in enumerate(colors):
            palette.pixel(index, 0, color)
        key = -1
        if has_clear:
            key = 0
            while key in colors:
                key += 1
            palette.pixel(0, 0, key)
        plane.palettes[kind] = palette, key
    return plane.palettes[kind]


def paint(canvas: "Any", sprite: "Any", frame: int, x: int, y: int, flags: int = 0, color: "int | None" = None) -> None:
    """Paints a frame with its top left corner at (x, y) of the screen, clipped to a Canvas or any RGB565 FrameBuffer.

    flags are the flips, and OPAQUE, which paints the clear pixels black. color paints a colour sprite all in that
    colour, and the lit pixels of a 1-bit one. A Canvas gets every sprite in its own byte order. A plain FrameBuffer
    gets the high byte first only from the layout rgb565-be.
    """
    plane = celmill_read.plane_of(sprite, frame)
    swap, bottom = plane.is_swapped, y + sprite.H
    if isinstance(canvas, Canvas):
        x, y = x - canvas.x, y - canvas.y
        swap, bottom = bool(canvas.swap_bytes), canvas.h
        if y >= bottom or y + sprite.H <= 0 or x >= canvas.w or x + sprite.W <= 0:
            return
    if plane.layout == framebuf.GS4_HMSB and not plane.is_indexed:
        raise ValueError("a grey sprite cannot be painted; build it with --layout indexed")
    if color is not None and swap:
        color = _swapped(color)
    is_opaque, flips = flags & 3 == celmill.OPAQUE, flags & (celmill.FLIP_X | celmill.FLIP_Y)
    is_rgb, mask = plane.layout == framebuf.RGB565, None if is_opaque else plane.mask
    if mask:
        mask.blit(canvas, frame, x, y, bottom, flips, _solid_key(color if color and is_rgb else 0, 2, True), _solid)
    palette = _solid
    if plane.is_indexed:
        has_clear = sprite.HAS_CLEAR and not is_opaque
        if color is None:
            palette, key = _own_palette(plane, swap, has_clear)
        else:
            key = _solid_key(color, len(sprite.PALETTE), has_clear)
        frame = sprite.STORED[frame] if sprite.STORED else frame
    elif not is_rgb:
        key = _solid_key(0xFFFF if color is None else color, 2, not is_opaque)
        if is_opaque:
            _solid.pixel(0, 0, 0)
    elif color is None:
        palette, key = None, 0 if mask or (flags & celmill._SKIP_BLACK and not is_opaque) else -1
        flips |= celmill_read.SWAP_BYTES if swap != plane.is_swapped else 0
    else:
        if not mask:
            canvas.fill_rect(x, y, sprite.W, sprite.H, color)
        return
    plane.blit(canvas, frame, x, y, bottom, flips, key, palette)

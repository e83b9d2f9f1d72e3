"""Reads the sprites that celmill generates onto a screen, in MicroPython. Use it through the module celmill.

This file may be shipped with no licence notice.
"""

import io

import framebuf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

XOR, FLIP_X, FLIP_Y, SWAP_BYTES = 2, 4, 8, 32

# A palette. blit compares its key after the palette, so with a key of 1 this darkens the lit pixels and no others.
ERASE = framebuf.FrameBuffer(bytearray(4), 2, 1, framebuf.RGB565)
ERASE.pixel(0, 0, 1)

_BITS = {framebuf.RGB565: 16, framebuf.GS8: 8, framebuf.GS4_HMSB: 4, framebuf.GS2_HMSB: 2}
_BAND_BYTES = 2048
_MOST_OPEN_FILES = 8


def _bytes_of(w: int, h: int, layout: int) -> int:
    return w * ((h + 7) // 8) if layout == framebuf.MONO_VLSB else (w * _BITS.get(layout, 1) + 7) // 8 * h


class _Scratch:
    """Memory that all sprites share. It keeps each FrameBuffer made on it, so that drawing allocates nothing."""

    def __init__(self) -> None:
        self.data = bytearray(0)
        self.images: dict[int, Any] = {}

    def reserve(self, size: int) -> bytearray:
        if size > len(self.data):
            self.images.clear()
            self.data = bytearray(size)
        return self.data

    def image(self, w: int, h: int, layout: int) -> "Any":
        key = (h << 16 | w) << 3 | layout
        if key not in self.images:
            self.images[key] = framebuf.FrameBuffer(self.reserve(_bytes_of(w, h, layout)), w, h, layout)
        return self.images[key]


_band, _spare, _runs = _Scratch(), _Scratch(), _Scratch()
_open_planes: "list[_Plane]" = []


def _flip(image: "Any", result: "Any", line: "Any", count: int, across: int, down: int) -> "Any":
    """blit cannot flip, so this moves a column, or a row, at a time. One of across and down is 1."""
    for at in range(count):
        line.blit(image, -at * across, -at * down)
        result.blit(line, (count - 1 - at) * across, (count - 1 - at) * down)
    return result


class _Plane:
    """A sprite's pixels, or its mask, which is read a band of rows at a time from its module or from its file."""

    def __init__(self, sprite: "Any", name: str, layout: int, owner: "_Plane | None" = None) -> None:
        self.sprite, self.layout, self.owner = sprite, layout, owner or self
        self.size = _bytes_of(sprite.W, sprite.H, layout)
        self.is_indexed, self.is_swapped = hasattr(sprite, "PALETTE"), hasattr(sprite, "SWAP_BYTES")
        self.palettes: dict[int, Any] = {}
        self.stream: Any = None
        if hasattr(sprite, "FILE"):
            self.start = sprite._PLANES[name][0]
        else:
            self.start, self.stream = 0, io.BytesIO(getattr(sprite, name))
        if sprite.COMPRESSED:
            part = __import__("celmill_unpack")
            self.unpack = part.unpacker(part.BAND if self.is_indexed else part.XOR_RUNS)
            self.rows = sprite.BAND_ROWS if self.is_indexed else sprite.H
            self.offset_bytes = self.read(0, _runs.reserve(1), 1)[0]
        else:
            unit = 8 if layout == framebuf.MONO_VLSB else 1
            self.rows = unit * max(1, _BAND_BYTES // _bytes_of(sprite.W, unit, layout))
        self.band_bytes = min(self.size, _bytes_of(sprite.W, self.rows, layout))
        has_mask = not owner and hasattr(sprite, "MASK_FORMAT")
        self.mask = _Plane(sprite, "MASK", sprite.MASK_FORMAT, self) if has_mask else None

    def read(self, at: int, into: bytearray, size: int) -> bytearray:
        stream = self.stream or self.owner.stream
        if not stream:
            if len(_open_planes) == _MOST_OPEN_FILES:
                oldest = _open_planes.pop(0)
                oldest.stream.close()
                oldest.stream = None
            stream = self.owner.stream = self.sprite._open()
            _open_planes.append(self.owner)
        stream.seek(self.start + at)
        stream.readinto(into, size)
        return into

    def read_compressed(self, frame: int, band: int, size: int) -> None:
        """Unpacks the first size bytes of a band into _band. Runs add at most a byte to every 64."""
        sprite, width, most = self.sprite, self.offset_bytes, size + (size >> 6) + 4
        runs = _runs.reserve(most)
        self.read(1 + (frame * ((sprite.H - 1) // self.rows + 1) + band) * width, runs, width)
        at = (runs[0] | runs[1] << 8 | runs[2] << 16 | (runs[3] & 0x3F) << 24) & 0x3FFFFFFF >> max(0, 30 - 8 * width)
        _band.image(64, (self.band_bytes + 63) >> 6, framebuf.GS8).fill(0)
        self.unpack(_band.data, self.read(at, runs, most), size)
        if not self.is_indexed:
            self.unpack(_band.data, self.read(1 + sprite.FRAMES * width, runs, most), size)

    def blit(
        self, screen: "Any", frame: int, x: int, y: int, bottom: int, flags: int, key: int, palette: "Any"
    ) -> None:
        """Puts those bands on the screen that show from its top down to the row bottom."""
        w, h, layout = self.sprite.W, self.sprite.H, self.layout  # MicroPython would allocate a tuple of four
        rows = self.rows
        top = y + h - bottom if flags & FLIP_Y else -y
        top, end = top // rows * rows if top > 0 else 0, top + bottom if top + bottom < h else h
        while top < end:
            count = rows if top + rows < h else h - top
            used, free = _band, _spare
            if self.sprite.COMPRESSED:
                size = min(count, end - top) * (self.size // h) if self.is_indexed else self.size
                self.read_compressed(frame, top // rows, size)
                image = used.image(w, count, layout)
            else:
                image = used.image(w, count, layout)
                at = top // rows * self.band_bytes
                self.read(frame * self.size + at, used.data, min(self.band_bytes, self.size - at))
            if flags & SWAP_BYTES:  # at the speed of blit, as the two columns of an 8-bit picture
                before, after = used.image(2, w * count, framebuf.GS8), free.image(2, w * count, framebuf.GS8)
                after.blit(before, 1, 0)
                after.blit(before, -1, 0)
                image, used, free = free.image(w, count, layout), free, used
            if flags & FLIP_X:
                image = _flip(image, free.image(w, count, layout), _runs.image(1, count, layout), w, 1, 0)
                used, free = free, used
            if flags & FLIP_Y:
                image = _flip(image, free.image(w, count, layout), _runs.image(w, 1, layout), count, 0, 1)
                used, free = free, used
            to_y = y + (h - top - count if flags & FLIP_Y else top)
            if flags & 3 == XOR:
                over_dark = free.image(w, count, layout)
                over_dark.blit(image, 0, 0)
                over_dark.blit(screen, -x, -to_y, 1, ERASE)
                screen.blit(image, x, to_y, 1, ERASE)
                image = over_dark
            screen.blit(image, x, to_y, key, palette)
            top += rows


def plane_of(sprite: "Any", frame: int) -> "Any":
    if not 0 <= frame < sprite.FRAMES:
        raise IndexError("the sprite has no such frame")
    if not hasattr(sprite, "_plane"):
        sprite._plane = _Plane(sprite, "DATA", sprite.FORMAT)
    return sprite._plane

"""Writes Aseprite files, chunk by chunk."""

import struct
import zlib


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def layer(name, visible=True, group=False, level=0, blend=0, opacity=255, tileset=None, background=False):
    kind = 1 if group else 0 if tileset is None else 2
    tail = b"" if tileset is None else struct.pack("<I", tileset)
    flags = visible | background << 3
    return chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, blend, opacity) + text(name) + tail)


def cel_of(kind, layer_index, at, opacity, body, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", layer_index, *at, opacity, kind, z) + body)


def cel(layer_index, size, pixels, at=(0, 0), opacity=255, z=0):
    return cel_of(2, layer_index, at, opacity, struct.pack("<HH", *size) + zlib.compress(bytes(pixels)), z)


def linked_cel(layer_index, frame, at=(0, 0), opacity=255):
    return cel_of(1, layer_index, at, opacity, struct.pack("<H", frame))


def tilemap_cel(layer_index, size, tiles):
    """A tile's top three bits flip it: in x, in y, and on the diagonal."""
    head = struct.pack("<HHHIIII10x", *size, 32, 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29)
    return cel_of(3, layer_index, (0, 0), 255, head + zlib.compress(struct.pack(f"<{len(tiles)}I", *tiles)))


def tileset(size, count, pixels):
    packed = zlib.compress(bytes(pixels))
    return chunk(
        0x2023, struct.pack("<IIIHH16x", 0, 2, count, *size) + text("") + struct.pack("<I", len(packed)) + packed
    )


def palette(colours):
    entries = b"".join(struct.pack("<H4B", 0, *colour) for colour in colours)
    return chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def old_palette(colours):
    return chunk(0x0004, struct.pack("<HBB", 1, 0, len(colours)) + b"".join(bytes(colour[:3]) for colour in colours))


def tags(*rows):
    """Each row is a name, the first and last frame, the direction and the repeat."""
    body = b"".join(struct.pack("<HHBH10x", *numbers) + text(name) for name, *numbers in rows)
    return chunk(0x2018, struct.pack("<H8x", len(rows)) + body)


def slice_of(name, bounds, center, pivot, frame=0):
    key = struct.pack("<I10i", frame, *bounds, *center, *pivot)
    return chunk(0x2022, struct.pack("<II4x", 1, 3) + text(name) + key)


def document(size, frames, depth=32, flags=1, stated_frames=None, pixel_ratio=(0, 0)):
    """Each frame is its duration in ms and its chunks."""
    body = bytearray()
    for duration, chunks in frames:
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, len(chunks), duration, len(chunks)) + data
    head = struct.pack("<IHHHHHIH", 128 + len(body), 0xA5E0, stated_frames or len(frames), *size, depth, flags, 100)
    return (head.ljust(34, b"\0") + bytes(pixel_ratio)).ljust(128, b"\0") + body


def showcase(depth):
    """A file with a little of everything."""
    pixels = bytes([1, 255, 2, 128] * 16)[: 2 * depth]
    first = [
        palette([(0, 0, 0, 0), (255, 0, 0, 255), (0, 255, 0, 255)]),
        tileset((2, 2), 4, pixels),
        layer("body"),
        layer("extras", group=True),
        layer("glow", level=1, blend=12, opacity=200),
        layer("floor", tileset=0),
        tags(("walk", 0, 1, 2, 3)),
        slice_of("hit", (0, 0, 4, 4), (1, 1, 2, 2), (2, 4)),
        cel(0, (4, 4), pixels),
        cel(2, (4, 4), pixels, at=(1, -1)),
        tilemap_cel(3, (2, 1), [1, 2 | 1 << 29]),
    ]
    return document((4, 4), [(100, first), (50, [linked_cel(0, 0)])], depth, flags=3)

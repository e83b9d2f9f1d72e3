"""Runs in MicroPython: the part of displayio that generated modules use, with its limits."""

import struct


class Palette:
    clear = None

    def make_transparent(self, index):
        self.clear = index


class OnDiskBitmap:
    def __init__(self, path):
        with open(path, "rb") as file:
            header = file.read(138)
        self.path, self.pixel_shader = path, Palette()
        self.size = struct.unpack_from("<ii", header, 18)
        assert len(header) == 138 and max(self.size) < 32768


class TileGrid:
    def __init__(self, bitmap, *, pixel_shader, tile_width, tile_height, width=1, height=1, x=0, y=0):
        assert bitmap.size[0] % tile_width == 0 and bitmap.size[1] % tile_height == 0 and pixel_shader.clear == 0
        self.bitmap, self.size, self.tile_size = bitmap, bitmap.size, (tile_width, tile_height)
        self.tiles, self.x, self.y = [0] * width * height, x, y

    def __getitem__(self, index):
        return self.tiles[index]

    def __setitem__(self, index, tile):
        assert 0 <= tile < 256
        self.tiles[index] = tile

    def source(self):
        """The file and the rectangle that the first tile is drawn from."""
        assert self.bitmap.size == self.size
        w, h = self.tile_size
        row, column = divmod(self.tiles[0], self.size[0] // w)
        return self.bitmap.path, (column * w, row * h, column * w + w, row * h + h)

"""Draws tile maps of the sprites that celmill generates, in MicroPython. Use it through the module celmill.

    celmill.draw_map(oled, level, view_x, view_y, now_ms)
    if celmill.class_at(level, level.LAYER_GROUND, x, y) == level.CLASS_SOLID: ...

The tables of a map's module have the members of the structs in celmill.h.

This file may be shipped with no licence notice.
"""

import celmill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NO_FRAME = 0xFFFF


def _cell(level: "Any", at: int) -> "Any":
    cells = level.CELLS
    return cells[at] if level.CELL_BYTES == 1 else cells[2 * at] | cells[2 * at + 1] << 8


def _tile_at(level: "Any", layer: int, x: int, y: int) -> "Any":
    first, left, top, columns, rows, _ = level.MAP_LAYERS[layer]
    column, row = (x - left) // level.W, (y - top) // level.H
    cell = _cell(level, first + row * columns + column) if 0 <= column < columns and 0 <= row < rows else 0
    return level.MAP_TILES[cell - 1] if cell else (0, _NO_FRAME, 0, 0)


def tile_at(level: "Any", layer: int, x: int, y: int) -> int:
    """Tiled's global id of the tile at that pixel of the map; 0 if the layer has none there."""
    return int(_tile_at(level, layer, x, y)[0])


def class_at(level: "Any", layer: int, x: int, y: int) -> int:
    """The same for the class that the tileset gives it, such as level.CLASS_SOLID."""
    return int(_tile_at(level, layer, x, y)[2])


def _properties(level: "Any", owner: int) -> "dict[str, Any]":
    owners, lists = getattr(level, "MAP_PROPERTIES", ((), ()))
    return dict(lists[owners[owner]]) if owner in owners else {}


def map_properties(level: "Any") -> "dict[str, Any]":
    """The map's own properties, by their names."""
    return _properties(level, 0)


def tile_properties(level: "Any", tile: int) -> "dict[str, Any]":
    """The same for a tile, by the id that tile_at gives."""
    return _properties(level, (1 << 28) + tile)


def object_properties(level: "Any", index: int) -> "dict[str, Any]":
    """The same for one of level.MAP_OBJECTS. One that was placed from a tile has that tile's id as "@tile"."""
    return _properties(level, (2 << 28) + index)


def _put_layer(
    put: "Any", screen: "Any", level: "Any", layer: int, view_x: int, view_y: int, now_ms: int, size: "Any"
) -> None:
    first, left, top, columns, rows, is_shown = level.MAP_LAYERS[layer]
    if not is_shown:
        return
    if size:
        w, h = size[0], size[1]
    elif hasattr(screen, "swap_bytes"):
        w, h = screen.w, screen.h
    elif hasattr(screen, "width"):
        w, h = screen.width, screen.height
    else:
        raise ValueError("a plain FrameBuffer does not tell its size; pass size=(w, h)")
    x = y = 0
    if size or hasattr(screen, "swap_bytes"):
        x, y = getattr(screen, "x", 0), getattr(screen, "y", 0)
    left, top = left - view_x, top - view_y
    for row in range(max(0, (y - top) // level.H), min(rows, (y + h - 1 - top) // level.H + 1)):
        for column in range(max(0, (x - left) // level.W), min(columns, (x + w - 1 - left) // level.W + 1)):
            cell = _cell(level, first + row * columns + column)
            frame = level.MAP_TILES[cell - 1][1] if cell else _NO_FRAME
            if frame == _NO_FRAME:
                continue
            if frame >= level.FRAMES:
                frame = celmill.frame_at(level.MAP_ANIMS[frame - level.FRAMES], now_ms)
            put(screen, level, frame, left + column * level.W, top + row * level.H)


def draw_layer(
    screen: "Any", level: "Any", layer: int, view_x: int, view_y: int, now_ms: int = 0, size: "Any" = None
) -> None:
    """Draws one layer, with the pixel (view_x, view_y) of the map at the screen's corner.

    size is (w, h), for a screen that has no width and height of its own.
    """
    _put_layer(celmill.draw, screen, level, layer, view_x, view_y, now_ms, size)


def draw_map(screen: "Any", level: "Any", view_x: int, view_y: int, now_ms: int = 0, size: "Any" = None) -> None:
    """Draws all its layers."""
    for layer in range(level.LAYERS):
        draw_layer(screen, level, layer, view_x, view_y, now_ms, size)


def paint_layer(
    canvas: "Any", level: "Any", layer: int, view_x: int, view_y: int, now_ms: int = 0, size: "Any" = None
) -> None:
    """As draw_layer, on a canvas."""
    _put_layer(celmill.paint, canvas, level, layer, view_x, view_y, now_ms, size)


def paint_map(canvas: "Any", level: "Any", view_x: int, view_y: int, now_ms: int = 0, size: "Any" = None) -> None:
    for layer in range(level.LAYERS):
        paint_layer(canvas, level, layer, view_x, view_y, now_ms, size)

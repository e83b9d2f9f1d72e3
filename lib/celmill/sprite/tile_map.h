#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// What a cell holds. One tile of Tiled's makes several if it is flipped, or if other tiles show through it.
struct MapTile {
    int id = 0;                    ///< Tiled's global id
    int class_id = 0;              ///< from 1; 0 for none
    std::optional<int> frame;      ///< the first that it shows; none if it is never seen
    std::optional<int> animation;  ///< among the sprite's, from 1: the first is the default
    bool is_opaque = false;        ///< in every pixel of every frame

    bool operator==(const MapTile&) const = default;
};

/// The part of a layer that has tiles.
struct MapLayer {
    std::string name;
    Point corner;  ///< in pixels
    Size shape;
    bool is_shown = true;
    std::vector<std::uint16_t> cells;  ///< row by row: 0 for none, or 1 + an index into the map's tiles

    bool operator==(const MapLayer&) const = default;
};

struct MapObject {
    std::string name;  ///< may be empty
    int class_id = 0;
    Rect rect;

    bool operator==(const MapObject&) const = default;
};

/// What makes a sprite's frames the tiles of a map.
struct TileMap {
    Size shape;
    std::vector<MapLayer> layers;  ///< from the bottom
    std::vector<MapTile> tiles;
    std::vector<MapObject> objects;
    std::vector<std::string> classes;  ///< their names, by id - 1

    int cell_bytes() const { return tiles.size() > UINT8_MAX ? 2 : 1; }
    int animated_tiles() const;
    Size size_in_pixels(Size tile) const { return {shape.w * tile.w, shape.h * tile.h}; }
};

/// A map as a sprite whose frames are the whole of it, through one cycle of its longest animation. Any other sprite,
/// and a map that is too large to be one picture, comes back as it is.
Sprite as_whole_picture(Sprite sprite);

}  // namespace celmill

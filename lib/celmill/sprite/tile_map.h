#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "celmill/base/bytes.h"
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

/// A whole number fits 32 bits, with a sign or, for a colour, without.
using PropertyValue = std::variant<bool, std::int64_t, double, std::string>;
using Properties = std::map<std::string, PropertyValue>;

// What has properties is one number, as in the runtime: the map, or a base plus a tile's id or an object's index.
inline constexpr int map_owner = 0;
inline constexpr int tile_owners = 1 << 28;
inline constexpr int object_owners = 2 << 28;

/// What makes a sprite's frames the tiles of a map.
struct TileMap {
    Size shape;
    std::vector<MapLayer> layers;  ///< from the bottom
    std::vector<MapTile> tiles;
    std::vector<MapObject> objects;
    std::vector<std::string> classes;      ///< their names, by id - 1
    std::map<int, Properties> properties;  ///< by their owners; none is empty

    int cell_bytes() const { return tiles.size() > UINT8_MAX ? 2 : 1; }
    int animated_tiles() const;
    Size size_in_pixels(Size tile) const { return {shape.w * tile.w, shape.h * tile.h}; }
};

/// A map's properties, with equal lists stored once. Borrows the lists from the map.
struct PropertyTable {
    struct List {
        const Properties* properties = nullptr;
        int offset = 0;  ///< among the bytes of all lists, each of which ends in a 0
    };

    std::vector<List> lists;
    std::map<int, int> owners;  ///< the index of each owner's list
    int bytes = 0;
};

PropertyTable property_table(const TileMap& map);

/// One property of a list, as `celmill_properties` of runtime/parts/map.h has it.
Bytes property_bytes(const std::string& name, const PropertyValue& value);

/// A map as a sprite of the kind `tiles` whose frames are the whole of it, through one cycle of its longest animation.
/// It is shrunk by `divisor`, or more if it is too large to be a picture, and its name says so. Any other sprite comes
/// back as it is.
Sprite as_whole_picture(Sprite sprite, int divisor = 1);

}  // namespace celmill

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/image/image.h"
#include "celmill/sprite/tile_map.h"

/// A map of the Tiled editor, as its files state it.
namespace celmill::tmx {

// A cell is a global tile id, under these bits. The diagonal flip comes first.
inline constexpr std::uint32_t flip_x = 1U << 31;
inline constexpr std::uint32_t flip_y = 1U << 30;
inline constexpr std::uint32_t flip_diagonal = 1U << 29;
inline constexpr std::uint32_t id_bits = (1U << 28) - 1;

inline constexpr Rgba no_tint = rgb(0xFFFFFF);
inline constexpr std::int64_t most_cells = 1 << 22;

/// A value for each cell of a rectangle.
template <class Value>
struct Cells {
    Rect area;
    std::vector<Value> values;  ///< row by row

    Cells() = default;
    explicit Cells(Rect whole) : area(whole), values(static_cast<std::size_t>(whole.size().area())) {}

    /// `cell` must be in the area.
    Value& operator[](Point cell) { return values[index_of(cell)]; }
    /// Zero outside the area.
    Value at(Point cell) const { return area.contains(Rect::at(cell, {1, 1})) ? values[index_of(cell)] : Value{}; }
    int index_of(Point cell) const { return (cell.y - area.y) * area.w + cell.x - area.x; }
};

/// Row by row.
void for_each_cell(Rect area, const auto& visit) {
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) visit(Point{x, y});
    }
}

struct Picture {
    Path path;
    std::optional<Rgba> key_color;
};

struct TimedTile {
    int tile = 0;
    int ms = 0;  ///< 0 stops the animation on this tile
};

/// A tile of which its tileset says something.
struct Tile {
    std::string class_name;
    std::vector<TimedTile> animation;
    std::optional<int> picture;  ///< its own, among the map's
    std::optional<Rect> part;    ///< of that
};

struct Tileset {
    std::string name;
    int first_id = 1;
    Size tile;
    int margin = 0;
    int spacing = 0;
    Point offset;
    std::optional<int> sheet;  ///< among the map's pictures; none for a collection of them
    int sheet_width = 0;       ///< when Tiled last saw it; 0 if unstated
    bool fills_cells = false;  ///< its tiles are stretched to the map's cells
    bool keeps_shape = false;  ///< a stretched tile keeps its proportions
    std::map<int, Tile> tiles;
};

/// A box that turns clockwise about an anchor, in pixels.
struct Placement {
    double x = 0;  ///< of the anchor
    double y = 0;
    double left = 0;  ///< of the box before it turns, from the anchor
    double top = 0;
    double w = 0;  ///< a tile is stretched to this
    double h = 0;
    double degrees = 0;
};

struct StatedProperty {
    PropertyValue value;
    bool is_object_id = false;
};

using StatedProperties = std::map<std::string, StatedProperty>;

/// With what its template and its tile give it.
struct Object {
    int id = 0;
    std::string name;
    std::string class_name;
    Rect rect;               ///< the pixels around it
    std::uint32_t cell = 0;  ///< its tile and flips, as in a layer; 0 for a shape
    Placement placement;     ///< on the map, with its layer's offset, and a tile's alignment and drawing offset
    bool is_shown = true;    ///< itself, whatever its layer is
    double opacity = 1;      ///< likewise
    StatedProperties properties;
};

/// What a tile hands on to the objects that are placed from it.
struct StatedTile {
    std::string class_name;
    Size size;
    StatedProperties properties;
};

struct GameData {
    std::vector<Object> objects;      ///< in the file's order
    std::map<int, StatedTile> tiles;  ///< by their global ids
    StatedProperties properties;      ///< the map's own, and its layers' and tilesets'
    Diagnostics losses;
};

struct LayerImage {
    std::optional<int> picture;  ///< among the map's; none for plain white
    bool repeats_in_x = false;
    bool repeats_in_y = false;
};

/// A layer of tiles, of tile objects or of an image, with what its groups add to it.
struct Layer {
    std::string name;
    Point offset;
    double opacity = 1;
    Rgba tint = no_tint;
    std::string mode = "normal";  ///< of blending
    bool is_shown = true;
    Cells<std::uint32_t> cells;
    std::vector<Object> objects;  ///< the tiles that are seen, in the order of drawing
    std::optional<LayerImage> image;
};

struct Map {
    Size shape;
    Size tile;
    bool draws_leftwards = false;
    bool draws_upwards = false;
    std::vector<Tileset> tilesets;  ///< by their first ids
    std::vector<Picture> pictures;
    std::vector<Layer> layers;
    GameData data;
    Diagnostics losses;
};

constexpr bool names_a_map(std::string_view extension) {
    return extension == "tmx" || extension == "tmj";
}

/// By its extension; for a .json, by its keys. `is_named` is for a file that was named as art.
bool is_map_file(const FileSystem& files, const Path& path, bool is_named);

/// Gives the bytes of a tileset's or a template's own file, or throws an `Error` that says which `kind` it is.
using ReadTileset = std::function<Bytes(const Path& path, std::string_view kind)>;

/// `folder` is where the map lies. Throws an `Error` for a faulty map, or one of a kind that celmill cannot draw.
Map parse_map(ByteView file, const Path& folder, const ReadTileset& read_tileset);

/// The id of the class in `map`, which gains it if it is new; 0 for an empty name.
int class_id_in(TileMap& map, const std::string& name);

/// Gives `map`, which has its layers and tiles, its objects and properties.
void add_game_data(const GameData& data, TileMap& map);

/// Throws an `Error` if a map has more than `most` of `what`.
void check_count(std::int64_t count, std::int64_t most, std::string_view what);

[[noreturn]] void fail_cannot_draw(std::string_view what, std::string hint);

}  // namespace celmill::tmx

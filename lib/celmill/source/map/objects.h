#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <pugixml.hpp>

#include "celmill/base/diagnostic.h"
#include "celmill/base/path.h"
#include "celmill/sprite/tile_map.h"

/// What a map tells the game, as against what it shows: objects, classes and properties.
namespace celmill::tmx {

/// A box that turns clockwise about an anchor, in pixels.
struct Placement {
    double x = 0;  ///< the anchor, on the map, with the offsets of its layer and groups
    double y = 0;
    double left = 0;  ///< of the box before it turns, from the anchor, with a tile's alignment and drawing offset
    double top = 0;
    double w = 0;  ///< a tile is stretched to this
    double h = 0;
    double degrees = 0;
};

/// With what its template and its tile give it.
struct Object {
    std::string name;
    std::string class_name;
    Rect rect;               ///< the pixels around it
    std::uint32_t cell = 0;  ///< its tile and flips, as in a layer; 0 for a shape
    Placement placement;
    bool is_shown = true;  ///< itself, whatever its layer is
};

struct GameData {
    std::vector<Object> objects;  ///< in the file's order
    Diagnostics losses;
};

/// Reads the files that a map names.
struct LinkedFiles {
    /// The tree of a template's file. Throws an `Error`.
    std::function<pugi::xml_document(const Path& path)> read_template;
    /// Adds a tileset that only a template names to the map, through `GameDataReader::add_tileset` too.
    std::function<void(const Path& path, int first_id)> add_tileset;
};

/// Is given the nodes of a map: every tileset, and then the layers. Throws an `Error` for a faulty one.
class GameDataReader {
public:
    /// `folder` is where the map lies.
    GameDataReader(Path folder, LinkedFiles files) : folder_(std::move(folder)), files_(std::move(files)) {}

    /// `file` is empty for a tileset inside the map.
    void add_tileset(pugi::xml_node tileset, int first_id, const Path& file);

    /// Any kind of layer, or a group. `offset` includes those of its groups. Returns its objects, if it has any.
    std::vector<Object> add_layer(pugi::xml_node layer, Point offset);

    GameData finish(pugi::xml_node map);

private:
    Path folder_;
    LinkedFiles files_;
    GameData data_;
};

/// The id of the class in `map`, which gains it if it is new; 0 for an empty name.
int class_id_in(TileMap& map, const std::string& name);

/// Gives `map`, which has its layers and tiles, its objects and properties.
void add_game_data(const GameData& data, TileMap& map);

}  // namespace celmill::tmx

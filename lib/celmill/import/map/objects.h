#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <pugixml.hpp>

#include "celmill/base/diagnostic.h"
#include "celmill/base/path.h"
#include "celmill/import/description/tiled_fields.h"
#include "celmill/sprite/tile_map.h"

/// What a map tells the game, as against what it shows: objects, classes and properties.
namespace celmill::tmx {

using Placement = description::TiledPlacement;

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
    /// How a tileset places its tiles as objects.
    struct TilesetPlacing {
        Size tile;
        Point anchor;  ///< in halves of an object's size
        Point offset;
    };

    struct Template {
        pugi::xml_document document;
        std::string name;
        std::string class_name;
        std::uint32_t cell = 0;  ///< by the map's ids
        StatedProperties properties;

        pugi::xml_node object() const { return document.child("template").child("object"); }
    };

    void report_loss(std::string message, std::string hint);
    /// Inheriting multiplies what a file states, so all that is kept counts towards a limit.
    void count_bytes(std::size_t bytes);
    void set(StatedProperties& properties, const std::string& name, const StatedProperty& property);
    /// `file` holds `owner`, and is empty for the map.
    void read_properties(pugi::xml_node owner, const Path& file, const std::string& prefix,
                         StatedProperties& properties);
    /// A layer's or a tileset's become the map's, as "KIND/NAME/PROPERTY".
    void read_map_properties(pugi::xml_node owner, std::string_view kind, const Path& file);
    Template read_template(const Path& path, pugi::xml_document document);
    const Template& template_of(pugi::xml_node object);
    void inherit_from_tile(Object& object);
    Object read_object(pugi::xml_node node, Point offset);

    Path folder_;
    LinkedFiles files_;
    GameData data_;
    std::map<int, TilesetPlacing> tilesets_;  ///< by their first ids
    std::map<Path, int> first_ids_;
    std::int64_t next_id_ = 1;
    std::map<Path, Template> templates_;
    std::map<std::string, int> owner_names_;
    std::int64_t bytes_ = 0;
};

/// The id of the class in `map`, which gains it if it is new; 0 for an empty name.
int class_id_in(TileMap& map, const std::string& name);

/// Gives `map`, which has its layers and tiles, its objects and properties.
void add_game_data(const GameData& data, TileMap& map);

}  // namespace celmill::tmx

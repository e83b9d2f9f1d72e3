#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pugixml.hpp>

#include "celmill/import/text_file.h"
#include "celmill/import/tiled/map.h"

/// What the readers of Tiled's maps, tilesets and templates share.
namespace celmill::tmx {

using readers::coordinate_of;
using readers::max_side;
using readers::number_of;
using readers::real_of;
using readers::text_of;
using readers::to_pixels;

/// The tree of a <map>, a <tileset> or a <template>, from XML or from JSON. Throws an `Error` if it is neither.
pugi::xml_document parse_document(const readers::TextFile& file);

/// From "type", which Tiled 1.9 called "class".
std::string class_of(pugi::xml_node node);

/// As the object's own attributes state it.
Placement placement_of(pugi::xml_node object);

/// The pixels around the shape of `object`, placed so.
Rect bounds_of(const Placement& box, pugi::xml_node object);

/// The element that makes `object` other than a rectangle, if it has one.
pugi::xml_node shape_of(pugi::xml_node object);

/// How far a tileset moves its tiles when they are drawn.
Point drawing_offset(pugi::xml_node tileset);

/// Empty for a still tile. Throws an `Error` if it plays a tile past `last_id`.
std::vector<TimedTile> animation_of(pugi::xml_node tile, int last_id);

/// Adds a warning to `losses`, unless they have it already, or have many.
void report_loss(Diagnostics& losses, std::string message, std::string hint);

/// Reads the files that a map names.
struct LinkedFiles {
    /// The tree of a template's file. Throws an `Error`.
    std::function<pugi::xml_document(const Path& path)> read_template;
    /// Adds a tileset that only a template names to the map, through `GameDataReader::add_tileset` too.
    std::function<void(const Path& path, int first_id)> add_tileset;
};

/// Reads a map's objects, classes and properties. Takes every tileset, and then the layers. Throws an `Error` for a
/// faulty one.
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

}  // namespace celmill::tmx

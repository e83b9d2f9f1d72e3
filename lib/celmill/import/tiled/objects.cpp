// What a map tells the game, as against what it shows: objects, classes and properties.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/import/tiled/document.h"

namespace celmill::tmx {
namespace {

/// As 0xAARRGGBB. Tiled writes nothing for a colour that is not set.
std::optional<PropertyValue> colour_property(std::string_view text) {
    const std::string_view digits = trim(text, "#");
    const std::optional<Rgba> colour = digits.empty() ? Rgba{} : parse_argb(digits);
    if (!colour) return std::nullopt;
    return std::int64_t{colour->a} << 24 | colour->r << 16 | colour->g << 8 | colour->b;
}

/// None if the type is unknown, or the value does not fit it. `folder` leads from the map to the file that states it.
std::optional<PropertyValue> property_value(pugi::xml_node property, const Path& folder) {
    const std::string_view type = property.attribute("type").as_string("string");
    const pugi::xml_attribute value = property.attribute("value");
    // A string of several lines is the element's text.
    std::string text = normal_name(value.as_string(property.text().get()));
    if (type == "string") return text;
    if (type == "file") return text.empty() || folder.empty() ? text : normal_path(folder / text).generic_string();
    if (type == "bool") return value.as_bool();
    if (type == "color") return colour_property(text);
    const double number = value.as_double();
    if (type == "float" && std::abs(number) <= std::numeric_limits<float>::max()) return number;
    if ((type == "int" || type == "object") && number >= INT32_MIN && number <= INT32_MAX)
        return static_cast<std::int64_t>(number);
    return std::nullopt;
}

/// Gives `merged` the attributes and the shape that `object` states.
void override_with(pugi::xml_node merged, pugi::xml_node object) {
    for (const char* name : {"x", "y", "width", "height", "rotation", "visible", "opacity"}) {
        if (object.attribute(name).empty()) continue;
        merged.remove_attribute(name);
        merged.append_copy(object.attribute(name));
    }
    if (shape_of(object).empty()) return;
    merged.remove_children();
    merged.append_copy(shape_of(object));
}

/// How far across and down a tile object its anchor lies, in halves.
Point anchor_for(std::string_view alignment) {
    constexpr auto names = std::to_array<std::string_view>(
        {"topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"});
    const auto index = static_cast<int>(std::ranges::find(names, alignment) - names.begin());
    return index < count_of(names) ? Point{index % 3, index / 3} : Point{0, 2};
}

/// The size that `node` states, or else `usual`.
Size size_in(pugi::xml_node node, const char* w, const char* h, Size usual) {
    return {node.attribute(w).as_int(usual.w), node.attribute(h).as_int(usual.h)};
}

}  // namespace

void GameDataReader::count_bytes(std::size_t bytes) {
    // However short, each costs about this much memory.
    constexpr std::int64_t overhead = 64;
    bytes_ += static_cast<std::int64_t>(bytes) + overhead;
    check_count(bytes_, limits::text_bytes, "bytes of objects and properties");
}

void GameDataReader::set(StatedProperties& properties, const std::string& name, const StatedProperty& property) {
    const auto* const text = std::get_if<std::string>(&property.value);
    count_bytes(name.size() + (text != nullptr ? text->size() : 0));
    properties[name] = property;
}

void GameDataReader::read_properties(pugi::xml_node owner, const Path& file, const std::string& prefix,
                                     StatedProperties& properties) {
    constexpr int deepest = 64;
    check_count(std::ranges::count(prefix, '.'), deepest, "classes within classes");
    const Path folder = file.empty() || file.parent_path() == folder_
                            ? Path()
                            : file.parent_path().lexically_relative(folder_.empty() ? Path(".") : folder_);
    for (const pugi::xml_node property : owner.child("properties").children("property")) {
        const std::string name = prefix + text_of(property, "name");
        const std::string_view type = property.attribute("type").value();
        if (type == "class") {
            count_bytes(name.size());
            read_properties(property, file, name + ".", properties);
            report_loss(data_.losses,
                        fmt::format("properties of the class '{}' lack the members that are left at their defaults",
                                    text_of(property, "propertytype")),
                        "Tiled keeps those in its project; let the game supply them, and --allow partly-read");
        } else if (const std::optional<PropertyValue> value = property_value(property, folder)) {
            set(properties, name, {*value, type == "object"});
        } else {
            report_loss(data_.losses, fmt::format("the {} property '{}' is not kept", type, name),
                        "make it a string, a bool, or an int or a float that fits 32 bits");
        }
    }
}

void GameDataReader::read_map_properties(pugi::xml_node owner, std::string_view kind, const Path& file) {
    if (owner.child("properties").empty()) return;
    const std::string name = unused_name(fmt::format("{}/{}", kind, text_of(owner, "name")), owner_names_);
    read_properties(owner, file, name + "/", data_.properties);
}

void GameDataReader::add_tileset(pugi::xml_node tileset, int first_id, const Path& file) {
    const Size usual = size_in(tileset, "tilewidth", "tileheight", {1, 1});
    tilesets_[first_id] = {.tile = usual,
                           .anchor = anchor_for(tileset.attribute("objectalignment").value()),
                           .offset = drawing_offset(tileset)};
    first_ids_.try_emplace(file, first_id);
    std::int64_t count = tileset.attribute("tilecount").as_int(tileset.child("image").empty() ? 0 : UINT16_MAX);
    for (const pugi::xml_node node : tileset.children("tile")) {
        const std::int64_t number = node.attribute("id").as_int();
        if (first_id + number > id_bits) continue;
        count = std::max(count, number + 1);
        StatedTile& tile = data_.tiles[static_cast<int>(first_id + number)];
        tile = {.class_name = class_of(node),
                .size = size_in(node, "width", "height", size_in(node.child("image"), "width", "height", usual))};
        read_properties(node, file, "", tile.properties);
    }
    next_id_ = std::max(next_id_, first_id + std::max<std::int64_t>(count, 1));
    read_map_properties(tileset, "tileset", file);
}

GameDataReader::Template GameDataReader::read_template(const Path& path, pugi::xml_document document) {
    Template made{.document = std::move(document)};
    const pugi::xml_node object = made.object();
    if (object.empty()) fail(Rule::bad_map, "the template has no object", "save it again from Tiled");
    made.name = text_of(object, "name");
    made.class_name = class_of(object);
    read_properties(object, path, "", made.properties);
    const std::uint32_t cell = object.attribute("gid").as_uint();
    if (cell == 0) return made;

    // A template numbers the tiles of its tileset for itself.
    const pugi::xml_node tileset = object.parent().child("tileset");
    const std::string_view source = tileset.attribute("source").value();
    const std::int64_t number = std::int64_t{cell & id_bits} - tileset.attribute("firstgid").as_int(1);
    if (source.empty() || number < 0)
        fail(Rule::bad_map, "the template's tile is in no tileset file", "choose its tile again in Tiled");
    const Path file = normal_path(path.parent_path() / stated_local_path(source));
    if (!first_ids_.contains(file)) {
        check_count(next_id_, id_bits, "tile ids");
        files_.add_tileset(file, static_cast<int>(next_id_));
    }
    const std::int64_t id = first_ids_.at(file) + number;
    check_count(id, id_bits, "tile ids");
    made.cell = (cell & ~id_bits) | static_cast<std::uint32_t>(id);
    return made;
}

const GameDataReader::Template& GameDataReader::template_of(pugi::xml_node object) {
    static const Template none;
    const std::string_view source = object.attribute("template").value();
    if (source.empty()) return none;
    const Path path = normal_path(folder_ / stated_local_path(source));
    if (const auto known = templates_.find(path); known != templates_.end()) return known->second;
    pugi::xml_document document = files_.read_template(path);
    Template read = blaming(path, [&] { return read_template(path, std::move(document)); });
    return templates_.emplace(path, std::move(read)).first->second;
}

void GameDataReader::inherit_from_tile(Object& object) {
    const auto id = static_cast<int>(object.cell & id_bits);
    const auto after = tilesets_.upper_bound(id);
    if (after == tilesets_.begin())
        fail(Rule::bad_map, fmt::format("the tile {} is in none of its tilesets", id), "repair the map in Tiled");
    const TilesetPlacing& tileset = std::prev(after)->second;
    Size size = tileset.tile;
    if (const auto tile = data_.tiles.find(id); tile != data_.tiles.end()) {
        size = tile->second.size;
        if (object.class_name.empty()) object.class_name = tile->second.class_name;
        for (const auto& [name, property] : tile->second.properties) set(object.properties, name, property);
    }
    size = {std::clamp(size.w, 1, max_side), std::clamp(size.h, 1, max_side)};
    Placement& box = object.placement;
    if (box.w == 0) box.w = size.w;
    if (box.h == 0) box.h = size.h;
    // The drawing offset stretches with the tile.
    box.left = box.w * tileset.offset.x / size.w - box.w * tileset.anchor.x / 2;
    box.top = box.h * tileset.offset.y / size.h - box.h * tileset.anchor.y / 2;
    set(object.properties, "@tile", {std::int64_t{id}});
    if ((object.cell & flip_x) != 0) set(object.properties, "@flip_x", {true});
    if ((object.cell & flip_y) != 0) set(object.properties, "@flip_y", {true});
}

Object GameDataReader::read_object(pugi::xml_node node, Point offset) {
    const Template& base = template_of(node);
    pugi::xml_document document;
    const pugi::xml_node merged = document.append_child("object");
    override_with(merged, base.object());
    override_with(merged, node);

    Object object{.id = node.attribute("id").as_int(),
                  .name = text_of(node, "name"),
                  .class_name = class_of(node),
                  .cell = node.attribute("gid").as_uint(base.cell),
                  .placement = placement_of(merged),
                  .is_shown = merged.attribute("visible").as_bool(true),
                  .opacity = real_of(merged, "opacity", 0, 1, 1)};
    if (object.name.empty()) object.name = base.name;
    if (object.class_name.empty()) object.class_name = base.class_name;
    if (object.cell != 0) inherit_from_tile(object);
    const pugi::xml_node shape = shape_of(merged);
    if (std::string_view(shape.name()) == "text")
        set(object.properties, "@text", {normal_name(shape.attribute("text").as_string(shape.text().get()))});
    for (const auto& [name, property] : base.properties) set(object.properties, name, property);
    read_properties(node, {}, "", object.properties);
    count_bytes(object.name.size() + object.class_name.size() +
                std::string_view(shape.attribute("points").value()).size());

    object.placement.x += offset.x;
    object.placement.y += offset.y;
    object.rect = bounds_of(object.placement, merged);
    return object;
}

std::vector<Object> GameDataReader::add_layer(pugi::xml_node layer, Point offset) {
    read_map_properties(layer, "layer", {});
    std::vector<Object> objects;
    for (const pugi::xml_node node : layer.children("object")) {
        check_count(count_of(data_.objects) + 1, limits::frames, "objects");
        data_.objects.push_back(objects.emplace_back(read_object(node, offset)));
    }
    return objects;
}

GameData GameDataReader::finish(pugi::xml_node map) {
    read_properties(map, {}, "", data_.properties);
    return std::move(data_);
}

int class_id_in(TileMap& map, const std::string& name) {
    if (name.empty()) return 0;
    const auto index = static_cast<int>(std::ranges::find(map.classes, name) - map.classes.begin());
    if (index == count_of(map.classes)) map.classes.push_back(name);
    check_count(count_of(map.classes), UINT8_MAX, "classes");
    return index + 1;
}

void add_game_data(const GameData& data, TileMap& map) {
    std::map<std::int64_t, int> indices;
    for (int i = 0; i < count_of(data.objects); ++i) {
        if (data.objects[i].id != 0) indices.try_emplace(data.objects[i].id, i);
    }
    const auto add = [&](int owner, const StatedProperties& properties) {
        if (map.properties.contains(owner)) return;
        for (const auto& [name, property] : properties) {
            PropertyValue& value = map.properties[owner][name] = property.value;
            if (!property.is_object_id) continue;
            const auto found = indices.find(std::get<std::int64_t>(value));
            value = std::int64_t{found == indices.end() ? -1 : found->second};
        }
    };
    const auto add_tile = [&](int id) {
        if (const auto tile = data.tiles.find(id); tile != data.tiles.end())
            add(tile_owners + id, tile->second.properties);
    };
    add(map_owner, data.properties);
    for (const MapTile& tile : map.tiles) add_tile(tile.id);
    for (const Object& object : data.objects) {
        add_tile(static_cast<int>(object.cell & id_bits));
        add(object_owners + count_of(map.objects), object.properties);
        map.objects.push_back({object.name, class_id_in(map, object.class_name), object.rect});
    }
}

}  // namespace celmill::tmx

#include "celmill/import/tiled/document.h"

#include <algorithm>

#include "celmill/base/json.h"
#include "celmill/base/maths.h"
#include "celmill/base/text.h"

namespace celmill::tmx {
namespace {

// JSON is turned into the tree that XML gives, so that maps, tilesets and templates each have one reader.

/// A value as XML spells it. Empty for a missing one.
std::string xml_text(const Json* value) {
    if (value == nullptr || value->is_null()) return {};
    return value->is_string() ? value->get<std::string>() : value->dump();
}

void set_attribute(pugi::xml_node node, const char* name, const std::string& value) {
    if (!value.empty()) node.append_attribute(name) = value.c_str();
}

void add_tiled_members(const Json& json, pugi::xml_node node);

/// `properties` is a list, or else names with their values: so are the members of a class, and all before Tiled 1.2.
void add_json_properties(const Json& properties, pugi::xml_node parent) {
    pugi::xml_node list = parent.append_child("properties");
    for (const auto& item : properties.items()) {
        const Json& stated = item.value();
        pugi::xml_node node = list.append_child("property");
        const Json* value = properties.is_array() ? find_member(stated, "value") : &stated;
        if (properties.is_array()) {
            for (const char* key : {"name", "type", "propertytype"})
                set_attribute(node, key, xml_text(find_member(stated, key)));
        } else {
            set_attribute(node, "name", item.key());
            if (stated.is_boolean()) set_attribute(node, "type", "bool");
            if (stated.is_number()) set_attribute(node, "type", stated.is_number_float() ? "float" : "int");
            if (stated.is_object()) set_attribute(node, "type", "class");
        }
        if (value != nullptr && value->is_object()) {
            add_json_properties(*value, node);
        } else {
            node.append_attribute("value") = xml_text(value).c_str();
        }
    }
}

void add_json_cells(const Json& cells, pugi::xml_node node) {
    std::string text = xml_text(&cells);
    if (cells.is_array()) text = text.substr(1, text.size() - 2);
    node.text() = text.c_str();
}

/// A layer's "data" or "chunks".
void add_json_data(const Json& layer, const Json& value, bool is_chunks, pugi::xml_node parent) {
    pugi::xml_node data = parent.append_child("data");
    const std::string encoding = xml_text(find_member(layer, "encoding"));
    set_attribute(data, "encoding", encoding.empty() ? "csv" : encoding);
    set_attribute(data, "compression", xml_text(find_member(layer, "compression")));
    if (!is_chunks) return add_json_cells(value, data);
    for (const Json& stated : as_array(value, "chunks")) {
        const pugi::xml_node chunk = data.append_child("chunk");
        for (const char* key : {"x", "y", "width", "height"})
            set_attribute(chunk, key, xml_text(find_member(stated, key)));
        add_json_cells(member_at(stated, "data"), chunk);
    }
}

void add_json_image(const Json& owner, pugi::xml_node parent) {
    const pugi::xml_node image = parent.append_child("image");
    set_attribute(image, "source", xml_text(find_member(owner, "image")));
    set_attribute(image, "width", xml_text(find_member(owner, "imagewidth")));
    set_attribute(image, "height", xml_text(find_member(owner, "imageheight")));
    set_attribute(image, "trans", xml_text(find_member(owner, "transparentcolor")));
}

void add_json_points(const Json& points, pugi::xml_node node) {
    std::string text;
    for (const Json& point : points)
        text += xml_text(find_member(point, "x")) + "," + xml_text(find_member(point, "y")) + " ";
    set_attribute(node, "points", text);
}

/// "layers", "tilesets", "tiles" or "objects".
void add_json_list(const std::string& key, const Json& list, pugi::xml_node parent) {
    for (const auto& item : list.items()) {
        const std::string kind =
            key == "layers" ? xml_text(find_member(item.value(), "type")) : key.substr(0, key.size() - 1);
        const pugi::xml_node node = parent.append_child(kind == "tilelayer" ? "layer" : kind.c_str());
        // Before Tiled 1.2, tiles were listed under their ids.
        if (list.is_object()) set_attribute(node, "id", item.key());
        add_tiled_members(item.value(), node);
    }
}

void add_tiled_members(const Json& json, pugi::xml_node node) {
    const std::string_view kind = node.name();
    for (const auto& [key, value] : as_object(json, kind)) {
        const auto is = [&name = key](auto... names) { return ((name == names) || ...); };
        if (is("layers", "tilesets", "tiles", "objects")) {
            add_json_list(key, value, node);
        } else if (is("properties")) {
            add_json_properties(value, node);
        } else if (is("data", "chunks")) {
            add_json_data(json, value, is("chunks"), node);
        } else if (is("image")) {
            if (!xml_text(&value).empty()) add_json_image(json, node);
        } else if (is("polygon", "polyline")) {
            add_json_points(value, node.append_child(key.c_str()));
        } else if (is("animation")) {
            pugi::xml_node animation = node.append_child("animation");
            for (const Json& frame : value) add_tiled_members(frame, animation.append_child("frame"));
        } else if (is("ellipse", "capsule", "point")) {
            if (value == true) node.append_child(key.c_str());
        } else if (value.is_object()) {
            add_tiled_members(value, node.append_child(key.c_str()));
        } else if (!value.is_array() && (!is("type") || kind == "object" || kind == "tile")) {
            node.append_attribute(key.c_str()) = xml_text(&value).c_str();
        }
    }
}

}  // namespace

pugi::xml_document parse_document(const readers::TextFile& file) {
    if (!file.starts_as_json()) return readers::parse_xml(file);
    const Json& json = file.json();
    const auto has = [&](std::string_view key) { return find_member(json, key) != nullptr; };
    pugi::xml_document document;
    if (has("layers") || has("object") || has("tilewidth"))
        add_tiled_members(json, document.append_child(has("layers") ? "map" : has("object") ? "template" : "tileset"));
    return document;
}

std::string class_of(pugi::xml_node node) {
    return normal_name(node.attribute("type").as_string(node.attribute("class").value()));
}

Placement placement_of(pugi::xml_node object) {
    return {.x = coordinate_of(object, "x"),
            .y = coordinate_of(object, "y"),
            .w = real_of(object, "width", 0, max_side, 0),
            .h = real_of(object, "height", 0, max_side, 0),
            .degrees = coordinate_of(object, "rotation")};
}

Rect bounds_of(const Placement& box, pugi::xml_node object) {
    const double sine = maths::sin_degrees(box.degrees);
    const double cosine = maths::cos_degrees(box.degrees);
    std::vector<int> xs;
    std::vector<int> ys;
    // Adds a point of the box, and the pixels within a reach of where it turns to.
    const auto add = [&](double x, double y, double reach_x = 0, double reach_y = 0) {
        for (const int sign : {-1, 1}) {
            xs.push_back(to_pixels(box.x + (box.left + x) * cosine - (box.top + y) * sine + sign * reach_x));
            ys.push_back(to_pixels(box.y + (box.left + x) * sine + (box.top + y) * cosine + sign * reach_y));
        }
    };
    const pugi::xml_node polygon = object.child(object.child("polygon").empty() ? "polyline" : "polygon");
    const std::vector<double> corners = readers::reals_in(polygon.attribute("points").value());
    const double a = box.w / 2;
    const double b = box.h / 2;
    if (corners.size() >= 2) {
        for (std::size_t i = 0; i + 1 < corners.size(); i += 2) add(corners[i], corners[i + 1]);
    } else if (!object.child("point").empty()) {
        add(0, 0);
    } else if (!object.child("ellipse").empty()) {
        add(a, b, maths::hypot(a * cosine, b * sine), maths::hypot(a * sine, b * cosine));
    } else {
        for (const double x : {0.0, box.w}) {
            add(x, 0);
            add(x, box.h);
        }
    }
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [top, bottom] = std::ranges::minmax(ys);
    return {left, top, std::clamp(right - left, 1, max_side), std::clamp(bottom - top, 1, max_side)};
}

pugi::xml_node shape_of(pugi::xml_node object) {
    return object.find_child([](pugi::xml_node child) {
        return child.type() == pugi::node_element && std::string_view(child.name()) != "properties";
    });
}

Point drawing_offset(pugi::xml_node tileset) {
    const pugi::xml_node offset = tileset.child("tileoffset");
    return {to_pixels(coordinate_of(offset, "x")), to_pixels(coordinate_of(offset, "y"))};
}

std::vector<TimedTile> animation_of(pugi::xml_node tile, int last_id) {
    std::vector<TimedTile> frames;
    for (const pugi::xml_node frame : tile.child("animation").children("frame")) {
        frames.push_back({number_of(frame, "tileid", 0, last_id), number_of(frame, "duration", 0, 1'000'000)});
        if (frames.back().ms == 0) break;
    }
    return frames;
}

void report_loss(Diagnostics& losses, std::string message, std::string hint) {
    constexpr std::size_t most = 20;
    if (losses.size() < most && std::ranges::count(losses, message, &Diagnostic::message) == 0)
        losses.push_back(warning(Rule::partly_read, std::move(message), std::move(hint)));
}

}  // namespace celmill::tmx

#include "celmill/source/map/tmx.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/source/description/tiled_fields.h"
#include "celmill/source/description/xml_fields.h"
#include "celmill/source/map/layer_data.h"

namespace celmill::tmx {
namespace {

using description::number_of;
using description::real_of;

constexpr int longest = limits::image_side;
constexpr std::int64_t most_cells = 1 << 22;
constexpr int most_layers = 255;
constexpr int most_tilesets = 1024;
constexpr int deepest_group = 64;

std::string name_of_node(pugi::xml_node node) {
    return description::name_from(node, node.attribute("name").value());
}

Point point_of(pugi::xml_node node, const char* x, const char* y) {
    return {description::to_pixels(real_of(node, x, -longest, longest, 0)),
            description::to_pixels(real_of(node, y, -longest, longest, 0))};
}

class MapParser {
public:
    MapParser(const Path& folder, const ReadTileset& read_tileset)
        : folder_(folder),
          read_tileset_(read_tileset),
          game_data_(folder,
                     {.read_template = [this](const Path& path) { return read_linked(path, "template"); },
                      .add_tileset = [this](const Path& path, int first_id) { add_tileset_file(path, first_id); }}) {}

    Map parse(pugi::xml_node root) {
        if (const std::string_view kind = root.attribute("orientation").as_string("orthogonal"); kind != "orthogonal")
            fail_cannot_draw(fmt::format("a map that is {}", kind), "only orthogonal maps are drawn");
        if (root.attribute("infinite").as_bool())
            fail_cannot_draw("an infinite map", "untick Infinite under Map > Map Properties in Tiled");
        map_.shape = {number_of(root, "width", 1, longest), number_of(root, "height", 1, longest)};
        map_.tile = {number_of(root, "tilewidth", 1, longest), number_of(root, "tileheight", 1, longest)};
        for (const pugi::xml_node tileset : root.children("tileset")) add_tileset(tileset);
        add_children(root, {}, 0);
        std::ranges::stable_sort(map_.tilesets, {}, &Tileset::first_id);
        map_.data = game_data_.finish(root);
        if (map_.layers.empty()) fail(Rule::bad_map, "the map has no tile layer", "add one in Tiled");
        return std::move(map_);
    }

private:
    int add_picture(pugi::xml_node image, const Path& folder) {
        const std::string_view source = image.attribute("source").value();
        if (source.empty()) fail_cannot_draw("a picture that is stored inside a tileset", "save it as a file");
        Picture picture{normal_path(folder / stated_local_path(source))};
        const std::string_view key = image.attribute("trans").value();
        if (!key.empty() && !succeeds([&] { picture.key_color = parse_colour(key); }))
            fail(Rule::bad_xml, fmt::format("'trans' of <image> must be a colour, not '{}'", key), "write RRGGBB");
        map_.pictures.push_back(std::move(picture));
        check_count(count_of(map_.pictures), limits::frames, "pictures");
        return count_of(map_.pictures) - 1;
    }

    Tile read_tile(pugi::xml_node node, const Path& folder) {
        Tile tile{.class_name = description::tiled_type(node)};
        for (const pugi::xml_node frame : node.child("animation").children("frame")) {
            tile.animation.push_back(
                {number_of(frame, "tileid", 0, INT32_MAX), number_of(frame, "duration", 0, 1'000'000)});
            if (tile.animation.back().ms == 0) break;
        }
        if (const pugi::xml_node image = node.child("image")) tile.picture = add_picture(image, folder);
        if (!node.attribute("width").empty()) {
            tile.part = Rect{number_of(node, "x", 0, longest, 0), number_of(node, "y", 0, longest, 0),
                             number_of(node, "width", 1, longest), number_of(node, "height", 1, longest)};
        }
        return tile;
    }

    Tileset read_tileset(pugi::xml_node node, const Path& folder) {
        Tileset tileset{.name = name_of_node(node),
                        .margin = number_of(node, "margin", 0, longest, 0),
                        .spacing = number_of(node, "spacing", 0, longest, 0),
                        .offset = point_of(node.child("tileoffset"), "x", "y")};
        if (const pugi::xml_node image = node.child("image")) {
            tileset.tile = {number_of(node, "tilewidth", 1, longest), number_of(node, "tileheight", 1, longest)};
            tileset.sheet = add_picture(image, folder);
        }
        for (const pugi::xml_node tile : node.children("tile")) {
            tileset.tiles[number_of(tile, "id", 0, INT32_MAX)] = read_tile(tile, folder);
            check_count(++stated_tiles_, most_cells, "tiles in its tilesets");
        }
        return tileset;
    }

    /// `kind` is "tileset" or "template".
    pugi::xml_document read_linked(const Path& path, const char* kind) {
        const Bytes bytes = read_tileset_(path, kind);
        check_count(tileset_bytes_ += std::ssize(bytes), limits::text_bytes, "bytes of tilesets and templates");
        try {
            const description::TextFile text(bytes);
            if (text.starts_as_json())
                fail(Rule::bad_map, fmt::format("a map's {} is not read from JSON", kind),
                     "save it from Tiled as a .tsx");
            pugi::xml_document document = description::parse_xml(text);
            if (!document.child(kind)) {
                fail(Rule::bad_map, fmt::format("a map names it as a {}, but it is none", kind),
                     fmt::format("choose the {} again in Tiled", kind));
            }
            return document;
        } catch (const Error& error) {
            fail_at(path.generic_string(), error);
        }
    }

    /// `file` is empty for a tileset inside the map.
    void add_tileset(pugi::xml_node node, int first_id, const Path& file) {
        check_count(count_of(map_.tilesets) + 1, most_tilesets, "tilesets");
        map_.tilesets.push_back(read_tileset(node, file.empty() ? folder_ : file.parent_path()));
        map_.tilesets.back().first_id = first_id;
        game_data_.add_tileset(node, first_id, file);
    }

    void add_tileset_file(const Path& path, int first_id) {
        const pugi::xml_document document = read_linked(path, "tileset");
        try {
            add_tileset(document.child("tileset"), first_id, path);
        } catch (const Error& error) {
            fail_at(path.generic_string(), error);
        }
    }

    void add_tileset(pugi::xml_node node) {
        const int first_id = number_of(node, "firstgid", 1, static_cast<int>(id_bits));
        const std::string_view source = node.attribute("source").value();
        if (source.empty()) {
            add_tileset(node, first_id, {});
        } else {
            add_tileset_file(normal_path(folder_ / stated_local_path(source)), first_id);
        }
    }

    void report_loss(std::string message, std::string hint) {
        if (reported_.insert(message).second)
            map_.losses.push_back(warning(Rule::partly_read, std::move(message), std::move(hint)));
    }

    /// A layer or a group with no cells yet, as it shows inside `group`.
    Layer placed_in(const Layer& group, pugi::xml_node node) {
        const Point offset = point_of(node, "offsetx", "offsety");
        Layer layer{.name = name_of_node(node),
                    .offset = {group.offset.x + offset.x, group.offset.y + offset.y},
                    .opacity = group.opacity * real_of(node, "opacity", 0, 1, 1),
                    .is_shown = group.is_shown && node.attribute("visible").as_bool(true)};
        if (!layer.is_shown || std::string_view(node.name()) == "objectgroup") return layer;
        const std::string tint = fold_case(node.attribute("tintcolor").value());
        if (tint.find_first_not_of("#f") != std::string::npos)
            fail_cannot_draw(fmt::format("the tint of '{}'", layer.name), "clear its Tint Color in Tiled, or hide it");
        if (std::string_view(node.attribute("mode").as_string("normal")) != "normal")
            fail_cannot_draw(fmt::format("the blend mode of '{}'", layer.name), "make it Normal in Tiled, or hide it");
        if (node.attribute("parallaxx").as_double(1) != 1 || node.attribute("parallaxy").as_double(1) != 1) {
            report_loss(fmt::format("the parallax of '{}' is not kept", layer.name),
                        "draw that layer from a view of its own, with celmill_draw_layer or celmill_paint_layer");
        }
        return layer;
    }

    void add_layer(pugi::xml_node node, Layer layer) {
        check_count(count_of(map_.layers) + 1, most_layers, "layers");
        check_count(map_.shape.area() * (count_of(map_.layers) + 1), most_cells, "cells in all its layers");
        layer.cells = decode_cells(node.child("data"), static_cast<std::size_t>(map_.shape.area()), layer.name);
        map_.layers.push_back(std::move(layer));
    }

    void add_objects(pugi::xml_node node, const Layer& layer) {
        for (const Object& object : game_data_.add_layer(node, layer.offset)) {
            if (object.cell != 0 && layer.is_shown) {
                report_loss(fmt::format("the tiles among the objects of '{}' are listed, but not drawn", layer.name),
                            "put them on a tile layer, or let the game draw them and --allow partly-read");
            }
        }
    }

    void add_children(pugi::xml_node parent, const Layer& group, int depth) {
        check_count(depth, deepest_group, "groups within groups");
        for (const pugi::xml_node node : parent.children()) {
            const std::string_view kind = node.name();
            if (kind == "layer" || kind == "group" || kind == "imagelayer") game_data_.add_layer(node, {});
            if (kind == "layer") add_layer(node, placed_in(group, node));
            if (kind == "group") add_children(node, placed_in(group, node), depth + 1);
            if (kind == "objectgroup") add_objects(node, placed_in(group, node));
            if (kind == "imagelayer" && !node.child("image").empty() && placed_in(group, node).is_shown) {
                fail_cannot_draw(fmt::format("the image layer '{}'", name_of_node(node)),
                                 "hide it in Tiled, and draw its picture as a sprite");
            }
        }
    }

    const Path& folder_;
    const ReadTileset& read_tileset_;
    GameDataReader game_data_;
    Map map_;
    std::int64_t stated_tiles_ = 0;
    std::int64_t tileset_bytes_ = 0;
    std::set<std::string> reported_;
};

}  // namespace

Map parse_map(ByteView file, const Path& folder, const ReadTileset& read_tileset) {
    const description::TextFile text(file);
    if (text.starts_as_json()) fail(Rule::bad_map, "a map is not read from JSON", "save it from Tiled as a .tmx");
    const pugi::xml_document document = description::parse_xml(text);
    if (!document.child("map")) fail(Rule::bad_map, "the file is not a Tiled map", "save it again from Tiled");
    return MapParser(folder, read_tileset).parse(document.child("map"));
}

void check_count(std::int64_t count, std::int64_t most, std::string_view what) {
    if (count > most)
        fail(Rule::limit, fmt::format("the map is over the limit of {} {}", most, what), "use fewer, or split the map");
}

void fail_cannot_draw(std::string_view what, std::string hint) {
    fail(Rule::bad_map, fmt::format("celmill cannot draw {}", what), std::move(hint));
}

}  // namespace celmill::tmx

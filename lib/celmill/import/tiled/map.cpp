#include "celmill/import/tiled/map.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/files.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/image/compression.h"
#include "celmill/import/tiled/document.h"

namespace celmill::tmx {
namespace {

constexpr std::string_view white_space = " \t\r\n";

[[noreturn]] void fail_cells(std::string_view layer, std::string_view fault) {
    fail(Rule::bad_map, fmt::format("the layer '{}' {}", layer, fault), "save the map again from Tiled");
}

std::optional<Bytes> from_base64(std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Bytes bytes;
    std::uint32_t bits = 0;
    int held = 0;
    for (const char c : trim(text, "= \t\r\n")) {
        const std::size_t value = digits.find(c);
        if (value == std::string_view::npos) {
            if (white_space.find(c) == std::string_view::npos) return std::nullopt;
            continue;
        }
        bits = (bits & 0xFF) << 6 | static_cast<std::uint32_t>(value);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

Bytes decompressed(ByteView packed, std::string_view method, std::size_t count, std::string_view layer) {
    static const std::map<std::string_view, Compression> known{
        {"zlib", Compression::zlib}, {"gzip", Compression::gzip}, {"zstd", Compression::zstd}};
    if (!known.contains(method)) fail_cells(layer, fmt::format("has the unknown compression '{}'", method));
    Bytes bytes(4 * count, '\0');
    if (!decompress_exactly(known.at(method), packed, {unsigned_data(bytes), bytes.size()}))
        fail_cells(layer, fmt::format("does not decompress to {} cells", count));
    return bytes;
}

std::uint32_t cell_from(std::string_view text, std::string_view layer) {
    const std::optional<std::int64_t> value = parse_integer(trim(text, white_space));
    if (!value || *value < 0 || *value > UINT32_MAX)
        fail_cells(layer, fmt::format("has '{}' for a tile", trim(text, white_space).substr(0, 24)));
    return static_cast<std::uint32_t>(*value);
}

/// `node` is `data`, or a chunk of it.
std::vector<std::uint32_t> decode_cells(pugi::xml_node data, pugi::xml_node node, std::size_t count,
                                        std::string_view layer) {
    const std::string_view encoding = data.attribute("encoding").value();
    std::vector<std::uint32_t> cells;
    if (encoding.empty()) {
        for (const pugi::xml_node tile : node.children("tile"))
            cells.push_back(cell_from(tile.attribute("gid").as_string("0"), layer));
    } else if (encoding == "csv") {
        for (std::string_view rest = trim(node.child_value(), white_space); !rest.empty();) {
            const std::string_view cell = rest.substr(0, rest.find(','));
            cells.push_back(cell_from(cell, layer));
            rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
        }
    } else if (encoding == "base64") {
        std::optional<Bytes> bytes = from_base64(node.child_value());
        if (!bytes) fail_cells(layer, "is not valid base64");
        if (const std::string_view method = data.attribute("compression").value(); !method.empty())
            bytes = decompressed(*bytes, method, count, layer);
        for (ByteReader reader(*bytes, Endian::little); reader.rest().size() >= 4;) cells.push_back(reader.u32());
    } else {
        fail_cells(layer, fmt::format("has the unknown encoding '{}'", encoding));
    }
    if (cells.size() != count)
        fail_cells(layer, fmt::format("has {} where there must be {}", plural(std::ssize(cells), "cell"), count));
    return cells;
}

Rect area_of_chunk(pugi::xml_node chunk) {
    return {number_of(chunk, "x", -max_side, max_side), number_of(chunk, "y", -max_side, max_side),
            number_of(chunk, "width", 1, max_side), number_of(chunk, "height", 1, max_side)};
}

/// The cells of a <data> element, in any of Tiled's encodings. `shape` is the map's; an infinite map has none, and
/// keeps its cells in chunks. Throws an `Error` that names the layer.
Cells<std::uint32_t> read_cells(pugi::xml_node data, std::optional<Size> shape, std::string_view layer) {
    std::vector<std::pair<pugi::xml_node, Rect>> parts;
    for (const pugi::xml_node chunk : data.children("chunk")) parts.emplace_back(chunk, area_of_chunk(chunk));
    if (parts.empty() && !shape && !data.first_child().empty()) {
        shape = Size{number_of(data.parent(), "width", 1, max_side), number_of(data.parent(), "height", 1, max_side)};
    }
    if (parts.empty() && shape) parts.emplace_back(data, Rect::at({}, *shape));
    Rect whole;
    std::int64_t stated = 0;
    for (const auto& [node, area] : parts) {
        whole = enclosing(whole, area);
        stated += area.size().area();
    }
    check_count(std::max(stated, whole.size().area()), most_cells, "cells in all its layers");
    Cells<std::uint32_t> cells(whole);
    for (const auto& [node, area] : parts) {
        const std::vector<std::uint32_t> own = decode_cells(data, node, area.size().area(), layer);
        auto next = own.begin();
        for_each_cell(area, [&](Point cell) { cells[cell] = *next++; });
    }
    return cells;
}

constexpr int most_layers = 255;
constexpr int most_tilesets = 1024;
constexpr int deepest_group = 64;

/// From RRGGBB or AARRGGBB, with or without a '#'.
std::optional<Rgba> colour_of(pugi::xml_node node, const char* attribute) {
    const std::string_view text = node.attribute(attribute).value();
    const std::string_view digits = trim(text, "#");
    if (digits.empty()) return std::nullopt;
    const std::optional<Rgba> colour = parse_argb(digits);
    if (!colour) {
        fail(Rule::bad_xml, fmt::format("'{}' of <{}> must be a colour, not '{}'", attribute, node.name(), text),
             "write RRGGBB or AARRGGBB");
    }
    return colour;
}

/// A layer or a group, with what its groups add to it.
struct NestedLayer {
    pugi::xml_node node;
    Layer layer;
    double x = 0;  ///< its offset, before it is rounded
    double y = 0;
};

NestedLayer nested_in(const NestedLayer& group, pugi::xml_node node) {
    // Before Tiled 0.15, an image layer had a place and no offset.
    const bool has_place = std::string_view(node.name()) == "imagelayer" && node.attribute("offsetx").empty();
    const auto offset = [&](const char* key, const char* old_key) {
        return coordinate_of(node, has_place && node.attribute(key).empty() ? old_key : key);
    };
    const Rgba own = colour_of(node, "tintcolor").value_or(no_tint);
    const Rgba outer = group.layer.tint;
    const auto times = [](int a, int b) { return divide_nearest(a * b, 255); };
    return {node,
            {.name = text_of(node, "name"),
             .opacity = group.layer.opacity * real_of(node, "opacity", 0, 1, 1),
             .tint = rgba(times(own.r, outer.r), times(own.g, outer.g), times(own.b, outer.b), times(own.a, outer.a)),
             .mode = node.attribute("mode").as_string("normal"),
             .is_shown = group.layer.is_shown && node.attribute("visible").as_bool(true)},
            group.x + offset("offsetx", "x"),
            group.y + offset("offsety", "y")};
}

/// The cells of an infinite map, as Tiled exports it: the blocks of 16x16 that have tiles.
Rect bounds_of_tiles(std::span<const NestedLayer> layers) {
    constexpr int block = 16;
    Rect bounds;
    for (const NestedLayer& each : layers) {
        for_each_cell(each.layer.cells.area, [&](Point cell) {
            if (each.layer.cells.at(cell) != 0)
                bounds = enclosing(bounds, Rect{cell.x & -block, cell.y & -block, block, block});
        });
    }
    return bounds.empty() ? Rect{0, 0, 1, 1} : bounds;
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
        if (!root.attribute("infinite").as_bool())
            shape_ = Size{number_of(root, "width", 1, max_side), number_of(root, "height", 1, max_side)};
        map_.tile = {number_of(root, "tilewidth", 1, max_side), number_of(root, "tileheight", 1, max_side)};
        for (const pugi::xml_node tileset : root.children("tileset")) add_tileset(tileset);
        const std::string_view order = root.attribute("renderorder").value();
        map_.draws_leftwards = order.starts_with("left");
        map_.draws_upwards = order.ends_with("up");
        list_layers({root}, 0);
        const Rect bounds = shape_ ? Rect::at({}, *shape_) : bounds_of_tiles(nested_);
        map_.shape = bounds.size();
        if (const std::optional<Rgba> colour = colour_of(root, "backgroundcolor"); colour && colour->a > 0)
            map_.layers.push_back({.name = "background color", .tint = *colour, .image = LayerImage{{}, true, true}});
        for (NestedLayer& each : nested_) add_layer(std::move(each), bounds.origin());
        std::ranges::stable_sort(map_.tilesets, {}, &Tileset::first_id);
        map_.data = game_data_.finish(root);
        if (map_.layers.empty()) map_.layers.push_back({.name = "empty"});
        return std::move(map_);
    }

private:
    int add_picture(pugi::xml_node image, const Path& folder) {
        const std::string_view source = image.attribute("source").value();
        if (source.empty()) fail_cannot_draw("a picture that is stored inside a tileset", "save it as a file");
        map_.pictures.push_back({normal_path(folder / stated_local_path(source)), colour_of(image, "trans")});
        check_count(count_of(map_.pictures), limits::frames, "pictures");
        return count_of(map_.pictures) - 1;
    }

    Tile read_tile(pugi::xml_node node, const Path& folder) {
        Tile tile{.class_name = class_of(node), .animation = animation_of(node, INT32_MAX)};
        if (const pugi::xml_node image = node.child("image")) tile.picture = add_picture(image, folder);
        if (!node.attribute("width").empty()) {
            tile.part = Rect{number_of(node, "x", 0, max_side, 0), number_of(node, "y", 0, max_side, 0),
                             number_of(node, "width", 1, max_side), number_of(node, "height", 1, max_side)};
        }
        return tile;
    }

    Tileset read_tileset(pugi::xml_node node, const Path& folder) {
        Tileset tileset{.name = text_of(node, "name"),
                        .margin = number_of(node, "margin", 0, max_side, 0),
                        .spacing = number_of(node, "spacing", 0, max_side, 0),
                        .offset = drawing_offset(node),
                        .sheet_width = number_of(node.child("image"), "width", 0, INT32_MAX / 2, 0),
                        .fills_cells = std::string_view(node.attribute("tilerendersize").value()) == "grid",
                        .keeps_shape = std::string_view(node.attribute("fillmode").value()) == "preserve-aspect-fit"};
        if (const pugi::xml_node image = node.child("image")) {
            tileset.tile = {number_of(node, "tilewidth", 1, max_side), number_of(node, "tileheight", 1, max_side)};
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
        return blaming(path, [&] {
            pugi::xml_document document = parse_document(readers::TextFile(bytes));
            if (!document.child(kind)) {
                fail(Rule::bad_map, fmt::format("a map names it as a {}, but it is none", kind),
                     fmt::format("choose the {} again in Tiled", kind));
            }
            return document;
        });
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
        blaming(path, [&] { add_tileset(document.child("tileset"), first_id, path); });
    }

    void add_tileset(pugi::xml_node node) {
        const int first_id = number_of(node, "firstgid", 1, static_cast<int>(id_bits));
        const std::string_view source = node.attribute("source").value();
        if (source.empty()) {
            add_tileset(node, first_id, {});
        } else if (source.starts_with(":/") || source.starts_with("qrc:")) {
            // It is built into Tiled, so there is no file to read its tiles from.
            add_tileset(pugi::xml_node(), first_id, {});
            map_.tilesets.back().name = source;
        } else {
            add_tileset_file(normal_path(folder_ / stated_local_path(source)), first_id);
        }
    }

    void list_layers(const NestedLayer& group, int depth) {
        check_count(depth, deepest_group, "groups within groups");
        for (const pugi::xml_node node : group.node.children()) {
            const std::string_view kind = node.name();
            if (kind != "layer" && kind != "group" && kind != "objectgroup" && kind != "imagelayer") continue;
            NestedLayer& added = nested_.emplace_back(nested_in(group, node));
            check_count(count_of(nested_), limits::frames, "layers and groups");
            if (kind == "group") list_layers(NestedLayer(added), depth + 1);
            if (kind != "layer") continue;
            added.layer.cells = read_cells(node.child("data"), shape_, added.layer.name);
            check_count(cells_ += std::ssize(added.layer.cells.values), most_cells, "cells in all its layers");
        }
    }

    /// Keeps the tiles among a layer's objects.
    void add_objects(std::vector<Object> objects, NestedLayer& nested) {
        Layer& layer = nested.layer;
        for (Object& object : objects) {
            if (object.cell == 0 || !object.is_shown) continue;
            object.placement.x += nested.x - layer.offset.x;
            object.placement.y += nested.y - layer.offset.y;
            layer.objects.push_back(std::move(object));
        }
        if (std::string_view(nested.node.attribute("draworder").value()) != "index")
            std::ranges::stable_sort(layer.objects, {}, [](const Object& object) { return object.placement.y; });
        const auto is_text = [](pugi::xml_node object) {
            return !object.child("text").empty() && object.attribute("visible").as_bool(true);
        };
        if (!nested.node.find_child(is_text).empty()) {
            report_loss(map_.losses,
                        fmt::format("the text among the objects of '{}' is listed, but not drawn", layer.name),
                        "draw it with a font, and hide it in Tiled");
        }
    }

    /// Moves the cell `origin` to the map's corner. Of the layers that are not of tiles, keeps those that show any.
    void add_layer(NestedLayer nested, Point origin) {
        const pugi::xml_node node = nested.node;
        const std::string_view kind = node.name();
        Layer& layer = nested.layer;
        layer.cells.area.x -= origin.x;
        layer.cells.area.y -= origin.y;
        if (kind != "layer") {
            nested.x -= origin.x * map_.tile.w;
            nested.y -= origin.y * map_.tile.h;
        }
        layer.offset = {to_pixels(std::floor(nested.x + 0.5)), to_pixels(std::floor(nested.y + 0.5))};
        std::vector<Object> objects = game_data_.add_layer(node, layer.offset);
        if (layer.is_shown) add_objects(std::move(objects), nested);
        if (const pugi::xml_node image = node.child("image");
            layer.is_shown && *image.attribute("source").value() != '\0') {
            layer.image = LayerImage{add_picture(image, folder_), node.attribute("repeatx").as_bool(),
                                     node.attribute("repeaty").as_bool()};
        }
        const bool is_kept = kind == "layer" || layer.image || !layer.objects.empty();
        const bool has_parallax =
            node.attribute("parallaxx").as_double(1) != 1 || node.attribute("parallaxy").as_double(1) != 1;
        if (has_parallax && layer.is_shown && (is_kept || kind == "group")) {
            report_loss(map_.losses, fmt::format("the parallax of '{}' is not kept", layer.name),
                        "draw that layer from a view of its own, with celmill_draw_layer or celmill_paint_layer");
        }
        if (is_kept) map_.layers.push_back(std::move(layer));
        check_count(count_of(map_.layers), most_layers, "layers");
    }

    const Path& folder_;
    const ReadTileset& read_tileset_;
    GameDataReader game_data_;
    Map map_;
    std::optional<Size> shape_;  ///< none for an infinite map
    std::vector<NestedLayer> nested_;
    std::int64_t cells_ = 0;
    std::int64_t stated_tiles_ = 0;
    std::int64_t tileset_bytes_ = 0;
};

}  // namespace

bool is_map_file(const FileSystem& files, const Path& path, bool is_named) {
    const std::string extension = extension_of(path);
    if (extension != "json") return names_a_map(extension);
    // Tiled sorts the keys, so "tilesets" comes after all the cells. Only a file that was named is read that far.
    Bytes start;
    succeeds([&] { start = files.read_start(path, is_named ? limits::text_bytes : 1024); });
    const readers::TextFile text(start);
    return text.mentions("\"layers\"") &&
           (text.mentions("\"infinite\"") || (text.mentions("\"tilesets\"") && text.mentions("\"tilewidth\"")));
}

Map parse_map(ByteView file, const Path& folder, const ReadTileset& read_tileset) {
    const pugi::xml_document document = parse_document(readers::TextFile(file));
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

#include "celmill/export/table_code.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/export/symbol.h"
#include "celmill/sprite/font.h"

namespace celmill {

std::vector<NamedNumber> map_constants(const Sprite& sprite) {
    if (!sprite.map) return {};
    const TileMap& map = *sprite.map;
    const Size size = map.size_in_pixels(sprite.size());
    std::vector<NamedNumber> constants{{"map_w", size.w},
                                       {"map_h", size.h},
                                       {"columns", map.shape.w},
                                       {"rows", map.shape.h},
                                       {"layers", count_of(map.layers)},
                                       {"objects", count_of(map.objects)}};
    // Tiled lets any of them share a name, and "Wall" is "wall" in code.
    std::map<std::string, int> uses;
    const auto add = [&](std::string_view kind, std::string_view name, int value) {
        const std::string plain = identifier_part(fmt::format("{}_{}", kind, name));
        std::string unique = plain;
        while (!uses.try_emplace(unique, 1).second) unique = fmt::format("{}_{}", plain, ++uses[plain]);
        constants.push_back({std::move(unique), value});
    };
    for (int i = 0; i < count_of(map.layers); ++i) add("layer", map.layers[i].name, i);
    for (int i = 0; i < count_of(map.classes); ++i) add("class", map.classes[i], i + 1);
    for (int i = 0; i < count_of(map.objects); ++i) {
        if (!map.objects[i].name.empty()) add("object", map.objects[i].name, i);
    }
    return constants;
}

Bytes map_cells(const TileMap& map) {
    Bytes bytes;
    for (const MapLayer& layer : map.layers) {
        for (const std::uint16_t cell : layer.cells) append_integer(bytes, cell, map.cell_bytes(), Endian::little);
    }
    return bytes;
}

NumberRows glyph_rows(const Font& font) {
    NumberRows rows;
    for (const GlyphRun run : font.runs()) rows.push_back({static_cast<int>(run.first), run.count, run.frame});
    return rows;
}

NumberRows layer_rows(const TileMap& map) {
    NumberRows rows;
    int first = 0;
    for (const MapLayer& layer : map.layers) {
        rows.push_back({first, layer.corner.x, layer.corner.y, layer.shape.w, layer.shape.h, layer.is_shown ? 1 : 0});
        first += count_of(layer.cells);
    }
    return rows;
}

NumberRows tile_rows(const Sprite& sprite) {
    NumberRows rows;
    for (const MapTile& tile : sprite.map->tiles) {
        const int frame =
            tile.animation ? sprite.frames.count() + *tile.animation - 1 : tile.frame.value_or(UINT16_MAX);
        rows.push_back({tile.id, frame, tile.class_id, tile.is_opaque ? 1 : 0});
    }
    return rows;
}

NumberRows object_rows(const TileMap& map) {
    NumberRows rows;
    for (const auto& [name, class_id, rect] : map.objects) rows.push_back({rect.x, rect.y, rect.w, rect.h, class_id});
    return rows;
}

NumberRows owner_rows(const PropertyTable& table) {
    NumberRows rows;
    for (const auto [owner, list] : table.owners) rows.push_back({owner, table.lists[list].offset});
    return rows;
}

std::vector<std::string> table_calls(const Sprite& sprite, std::string_view symbol, const LayoutInfo& layout,
                                     bool in_python) {
    if (!sprite.font && !sprite.map) return {};
    const bool in_colour = layout.is_colour();
    if (!in_python && std::ranges::count(words("ssd1306 indexed rgb565 rgb565-be"), layout.name) == 0)
        return {"The runtime does not draw this layout; the tables below give the frames for your driver."};
    const std::string_view what = sprite.font ? "text" : "map";
    const std::string_view rest = !sprite.font ? "view_x, view_y, now_ms"
                                  : in_python  ? "text, x, y"
                                  : in_colour  ? "text, x, y, CELMILL_OWN_COLORS"
                                               : "text, x, y, 0";
    const std::string subject =
        in_python ? std::string(symbol) : fmt::format("&{}_{}", symbol, sprite.font ? "font" : "map");
    return {fmt::format("To draw {}: celmill{}{}_{}({}{}, {}, {}){}", sprite.font ? "text" : "the map",
                        in_python ? '.' : '_', in_colour ? "paint" : "draw", what, in_python ? "" : "&",
                        in_colour ? "canvas" : "screen", subject, rest, in_python ? "" : ";")};
}

}  // namespace celmill

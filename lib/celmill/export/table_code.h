#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "celmill/device/layout.h"
#include "celmill/sprite/tile_map.h"

/// A font's and a map's tables, as the C and the MicroPython writers both spell them.
namespace celmill {

/// A number with a name, in any spelling.
struct NamedNumber {
    std::string name;
    std::int64_t value = 0;
};

/// The map's size, and the index of each layer, class and named object. Empty for a sprite that is no map.
std::vector<NamedNumber> map_constants(const Sprite& sprite);

/// The cells of all layers, one after another.
Bytes map_cells(const TileMap& map);

// One row of numbers for each struct of runtime/parts/text.h and map.h, in the order of its members.
using NumberRows = std::vector<std::vector<int>>;
NumberRows glyph_rows(const Font& font);
NumberRows layer_rows(const TileMap& map);
NumberRows tile_rows(const Sprite& sprite);
NumberRows object_rows(const TileMap& map);
NumberRows owner_rows(const PropertyTable& table);

/// The call that draws a font or a map, as lines of a comment. None for any other sprite.
std::vector<std::string> table_calls(const Sprite& sprite, std::string_view symbol, const LayoutInfo& layout,
                                     bool in_python);

}  // namespace celmill

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <pugixml.hpp>

#include "celmill/import/map/tmx.h"

namespace celmill::tmx {

/// The cells of a <data> element, in any of Tiled's encodings. `shape` is the map's; an infinite map has none, and
/// keeps its cells in chunks. Throws an `Error` that names the layer.
Cells<std::uint32_t> read_cells(pugi::xml_node data, std::optional<Size> shape, std::string_view layer);

}  // namespace celmill::tmx

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

namespace celmill::tmx {

/// The `count` cells of a <data> element, in any of Tiled's encodings. Throws an `Error` that names the layer.
std::vector<std::uint32_t> decode_cells(pugi::xml_node data, std::size_t count, std::string_view layer);

}  // namespace celmill::tmx

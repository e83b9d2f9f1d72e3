#pragma once

#include <string>

#include <pugixml.hpp>

#include "celmill/base/geometry.h"
#include "celmill/source/description/text_file.h"

/// What Tiled's tilesets and maps share.
namespace celmill::description {

/// The tree of a <map>, a <tileset> or a <template>, from XML or from JSON. Throws an `Error` if it is neither.
pugi::xml_document parse_tiled(const TextFile& file);

/// Tiled 1.9 called it "class".
std::string tiled_type(pugi::xml_node node);

/// The pixels around a shape, which turns clockwise about its own x and y.
Rect tiled_object_bounds(pugi::xml_node object);

}  // namespace celmill::description

#pragma once

#include <string>

#include <pugixml.hpp>

#include "celmill/base/geometry.h"
#include "celmill/import/description/text_file.h"

/// What Tiled's tilesets and maps share.
namespace celmill::description {

/// The tree of a <map>, a <tileset> or a <template>, from XML or from JSON. Throws an `Error` if it is neither.
pugi::xml_document parse_tiled(const TextFile& file);

/// Tiled 1.9 called it "class".
std::string tiled_type(pugi::xml_node node);

/// A box that turns clockwise about an anchor, in pixels.
struct TiledPlacement {
    double x = 0;  ///< of the anchor
    double y = 0;
    double left = 0;  ///< of the box before it turns, from the anchor
    double top = 0;
    double w = 0;  ///< a tile is stretched to this
    double h = 0;
    double degrees = 0;
};

/// As the object's own attributes state it.
TiledPlacement tiled_placement(pugi::xml_node object);

/// The pixels around the shape of `object`, placed so.
Rect tiled_bounds(const TiledPlacement& box, pugi::xml_node object);

inline Rect tiled_object_bounds(pugi::xml_node object) {
    return tiled_bounds(tiled_placement(object), object);
}

}  // namespace celmill::description

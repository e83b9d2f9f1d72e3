#pragma once

#include <span>
#include <vector>

#include "celmill/import/description/description.h"

/// Frames that are packed as polygons, so that the rectangle of one may hold parts of its neighbours.
namespace celmill {

/// Gives the region its triangles, from TexturePacker's "verticesUV" (x, y, x, y... on the page) and "triangles" (three
/// indexes each). Both are empty for a plain rectangle. Throws an `Error` if they do not fit each other.
void set_triangles(Region& region, std::span<const double> vertices, std::span<const double> indexes);

/// The region's stored rectangle of `page`, with only the pixels whose centres are in its triangles.
Image inside_triangles(ImageView page, const Region& region);

}  // namespace celmill

#pragma once

#include <optional>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

/// The boxes of the figures that lie apart in `sheet`, on a clear or a plain background: bands from top to bottom, each
/// from left to right. Empty for a blank picture. Parts with at most `gap` pixels between them are one figure; without
/// it, sparks, dots and shadows join their figure. Throws an `Error` if the figures are more than a sprite may have.
std::vector<std::vector<Rect>> find_islands(ImageView sheet, std::optional<int> gap);

}  // namespace celmill

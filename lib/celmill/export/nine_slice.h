#pragma once

#include <optional>

#include "celmill/atlas/atlas.h"

namespace celmill {

/// The box called "NAME.center" for the box called NAME, or null.
const Box* center_of(const Box& box, const Sprite& sprite);

/// The centre of the sprite's 9-slice, if a box that covers the whole frame has one.
std::optional<Rect> nine_slice_center(const Sprite& sprite);

/// `lay_out`, but no 9-slice is trimmed: engines measure its borders from the edges of the packed rectangle.
Atlas lay_out_with_whole_nine_slices(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics,
                                     Workers& workers);

}  // namespace celmill

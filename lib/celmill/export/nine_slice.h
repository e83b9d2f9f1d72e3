#pragma once

#include <optional>

#include "celmill/atlas/atlas.h"

namespace celmill {

/// The centre of a frame's 9-slice, if a box NAME that covers the whole frame has a "NAME.center".
std::optional<Rect> nine_slice_center(const Sprite& sprite, int frame);

/// Where that 9-slice's content goes, if it also has a "NAME.content".
std::optional<Rect> nine_slice_content(const Sprite& sprite, int frame);

/// Whether any frame has one.
bool has_nine_slice(const Sprite& sprite);

/// `lay_out`, but no 9-slice is trimmed: engines measure its borders from the edges of the packed rectangle.
Atlas lay_out_with_whole_nine_slices(SpriteList sprites, const AtlasOptions& options, Diagnostics& diagnostics,
                                     Workers& workers);

}  // namespace celmill

#pragma once

#include <cstdint>

#include "celmill/device/bitmap.h"

namespace celmill {

/// Lights a figure on a clear ground, except for the darker side of each line in it. `bitmap` starts unlit.
/// A bit depends only on the pixels up to 9 steps away, so a figure looks the same in any frame and at any place.
void light_by_contrast(ImageView frame, Bitmap& bitmap);

/// What one bit keeps of a figure on a clear ground.
struct Survival {
    bool loses_a_part = false;    ///< over 5% of its pixels are more than 2 pixels from a lit one
    std::int64_t lines = 0;       ///< pairs of its neighbouring pixels that differ by 48 or more in some channel
    std::int64_t lines_kept = 0;  ///< those of which one is lit
};

Survival survival_of(ImageView frame, const Bitmap& bitmap);

}  // namespace celmill

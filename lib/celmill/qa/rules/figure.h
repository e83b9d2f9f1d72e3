#pragma once

#include <cstdint>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

inline constexpr int largest_speck = 4;  ///< in pixels
inline constexpr int most_specks = 3;

/// What is drawn in a frame: all that the rules keep of it once its pixels are gone.
struct Figure {
    std::int64_t area = 0;  ///< the pixels that stand out from the background
    Rect bounds;
    double centre_x = 0;
    double centre_y = 0;
    std::uint64_t digest = 0;
    bool is_flat = false;       ///< the whole frame has one colour
    std::vector<Point> specks;  ///< the first pixel of each tiny blot with clear space around it, up to `most_specks`
};

Figure measure_figure(ImageView frame, Rgba background);

}  // namespace celmill

#pragma once

#include "celmill/image/image.h"

namespace celmill {

/// The colour behind the art: clear if any pixel is, or else the commonest colour of the picture's border.
Rgba background_of(ImageView picture);

/// Whether the pixel is art. It allows for the noise of a scan or a JPEG, and for a haze of alpha.
constexpr bool stands_out(Rgba pixel, Rgba background) {
    constexpr int tolerance = 3 * 6 * 6;
    constexpr int least_alpha = 16;
    return pixel.a >= least_alpha && (background.a == 0 || colour_distance(pixel, background) > tolerance);
}

}  // namespace celmill

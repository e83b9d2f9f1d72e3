#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

/// The first and the last row, and the ends of the rows between.
std::vector<Rgba> border_pixels(ImageView picture);

/// The colour that comes most often among `colours`, which are at least one.
Rgba commonest_colour(std::vector<Rgba> colours);

/// The colour behind the art: clear if any pixel is, or else the commonest colour of the picture's border.
Rgba background_of(ImageView picture);

/// Whether the pixel is art. It allows for the noise of a scan or a JPEG, and for a haze of alpha.
constexpr bool stands_out(Rgba pixel, Rgba background) {
    constexpr int tolerance = 3 * 6 * 6;
    constexpr int least_alpha = 16;
    return pixel.a >= least_alpha && (background.a == 0 || colour_distance(pixel, background) > tolerance);
}

/// Calls `visit` with the rectangle of each unbroken run of pixels in row `y` for which `is_drawn` holds.
void for_each_drawn_run(ImageView picture, int y, auto is_drawn, auto visit) {
    const std::span<const Rgba> row = picture.row(y);
    for (auto start = std::ranges::find_if(row, is_drawn); start != row.end();) {
        const auto end = std::find_if_not(start, row.end(), is_drawn);
        visit(Rect{static_cast<int>(start - row.begin()), y, static_cast<int>(end - start), 1});
        start = std::find_if(end, row.end(), is_drawn);
    }
}

}  // namespace celmill

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

/// A level for each pixel, row by row: 0 or 1, or up to 15 for a grey panel.
struct Bitmap {
    Size size;
    std::vector<std::uint8_t> levels;

    Bitmap() = default;
    explicit Bitmap(Size of) : size(of), levels(of.area()) {}

    std::uint8_t* row(int y) { return &levels[static_cast<std::size_t>(y) * size.w]; }
    const std::uint8_t* row(int y) const { return &levels[static_cast<std::size_t>(y) * size.w]; }
    bool operator==(const Bitmap&) const = default;
};

/// Each pixel in the colour that its level is the index of.
Image to_image(const Bitmap& indexes, std::span<const Rgba> colours);

/// Adds a frame in `#` and `.`, under its captions, to the `lines` of a filmstrip. It starts at `column`.
void add_to_filmstrip(std::vector<std::string>& lines, int column, std::vector<std::string> captions,
                      const Bitmap& frame);

}  // namespace celmill

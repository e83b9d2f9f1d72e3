#pragma once

#include <functional>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/device/ink.h"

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

/// Turns each frame into levels from 0 to `top`, and hands it to `take`, from any thread and in any order.
/// Whatever the dither, a pixel that has one colour in two frames has one level in both.
void shade_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
                  const std::function<void(int frame, const Bitmap&)>& take);

/// Every frame in one bit, whatever the layout.
std::vector<Bitmap> one_bit_frames(const Sprite& sprite, const DeviceOptions& options, Workers& workers);

/// 1 where the frame is opaque.
Bitmap mask_of(ImageView frame);

/// One row in `#` and `.`.
std::string row_text(const Bitmap& bitmap, int y);

/// Lit pixels in `lit`, and the rest in `unlit`.
Image to_image(const Bitmap& bitmap, Rgba lit, Rgba unlit);

}  // namespace celmill

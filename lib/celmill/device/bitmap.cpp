#include "celmill/device/bitmap.h"

#include <algorithm>
#include <array>

namespace celmill {

std::string row_text(const Bitmap& bitmap, int y) {
    std::string text(bitmap.size.w, '.');
    for (int x = 0; x < bitmap.size.w; ++x) {
        if (bitmap.row(y)[x] != 0) text[x] = '#';
    }
    return text;
}

Image to_image(const Bitmap& indexes, std::span<const Rgba> colours) {
    Image image = Image::unfilled(indexes.size);
    std::ranges::transform(indexes.levels, image.pixels().begin(), [&](std::uint8_t index) { return colours[index]; });
    return image;
}

Image to_image(const Bitmap& bitmap, Rgba lit, Rgba unlit) {
    return to_image(bitmap, std::array{unlit, lit});
}

}  // namespace celmill

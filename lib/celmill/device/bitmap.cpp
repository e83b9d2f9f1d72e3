#include "celmill/device/bitmap.h"

#include <algorithm>

namespace celmill {

std::string row_text(const Bitmap& bitmap, int y) {
    std::string text(bitmap.size.w, '.');
    for (int x = 0; x < bitmap.size.w; ++x) {
        if (bitmap.row(y)[x] != 0) text[x] = '#';
    }
    return text;
}

Image to_image(const Bitmap& bitmap, Rgba lit, Rgba unlit) {
    Image image = Image::unfilled(bitmap.size);
    std::ranges::transform(bitmap.levels, image.pixels().begin(),
                           [=](std::uint8_t level) { return level != 0 ? lit : unlit; });
    return image;
}

}  // namespace celmill

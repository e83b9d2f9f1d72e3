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

void add_to_filmstrip(std::vector<std::string>& lines, int column, std::vector<std::string> captions,
                      const Bitmap& frame) {
    std::vector<std::string> own = std::move(captions);
    for (int y = 0; y < frame.size.h; ++y) own.push_back(row_text(frame, y));
    lines.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        lines[i].resize(column, ' ');
        lines[i] += own[i];
    }
}

}  // namespace celmill

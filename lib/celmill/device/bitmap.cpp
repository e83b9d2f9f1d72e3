#include "celmill/device/bitmap.h"

#include <algorithm>

namespace celmill {

Image to_image(const Bitmap& indexes, std::span<const Rgba> colours) {
    Image image = Image::unfilled(indexes.size);
    std::ranges::transform(indexes.levels, image.pixels().begin(), [&](std::uint8_t index) { return colours[index]; });
    return image;
}

void add_to_filmstrip(std::vector<std::string>& lines, int column, std::vector<std::string> captions,
                      const Bitmap& frame) {
    std::vector<std::string> own = std::move(captions);
    for (int y = 0; y < frame.size.h; ++y) {
        std::ranges::transform(std::span(frame.row(y), frame.size.w), own.emplace_back(frame.size.w, '.').begin(),
                               [](std::uint8_t level) { return level != 0 ? '#' : '.'; });
    }
    lines.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        lines[i].resize(column, ' ');
        lines[i] += own[i];
    }
}

}  // namespace celmill

#include "celmill/image/background.h"

#include <algorithm>
#include <vector>

namespace celmill {

std::vector<Rgba> border_pixels(ImageView picture) {
    std::vector<Rgba> border;
    for (int y = 0; y < picture.h(); ++y) {
        const int step = y == 0 || y == picture.h() - 1 ? 1 : std::max(1, picture.w() - 1);
        for (int x = 0; x < picture.w(); x += step) border.push_back(picture.at(x, y));
    }
    return border;
}

Rgba commonest_colour(std::vector<Rgba> colours) {
    const auto is_before = [](Rgba a, Rgba b) { return a.bits() < b.bits(); };
    std::ranges::sort(colours, is_before);
    std::span<const Rgba> commonest;
    for (auto first = colours.begin(); first != colours.end();) {
        const auto end = std::upper_bound(first, colours.end(), *first, is_before);
        if (end - first > std::ssize(commonest)) commonest = {first, end};
        first = end;
    }
    return commonest.front();
}

Rgba background_of(ImageView picture) {
    for (int y = 0; y < picture.h(); ++y) {
        const std::span<const Rgba> row = picture.row(y);
        if (std::ranges::find(row, 0, &Rgba::a) != row.end()) return {};
    }
    return commonest_colour(border_pixels(picture));
}

}  // namespace celmill

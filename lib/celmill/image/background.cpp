#include "celmill/image/background.h"

#include <algorithm>
#include <vector>

namespace celmill {

Rgba background_of(ImageView picture) {
    std::vector<std::uint32_t> border;
    for (int y = 0; y < picture.h(); ++y) {
        const auto row = picture.row(y);
        if (std::ranges::find(row, 0, &Rgba::a) != row.end()) return {};
        const int step = y == 0 || y == picture.h() - 1 ? 1 : std::max(1, picture.w() - 1);
        for (int x = 0; x < picture.w(); x += step) border.push_back(row[x].bits());
    }
    std::ranges::sort(border);
    std::span<const std::uint32_t> commonest;
    for (auto first = border.begin(); first != border.end();) {
        const auto end = std::upper_bound(first, border.end(), *first);
        if (end - first > std::ssize(commonest)) commonest = {first, end};
        first = end;
    }
    return std::bit_cast<Rgba>(commonest.front());
}

}  // namespace celmill

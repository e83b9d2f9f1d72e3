#include "celmill/detect/drawn_counts.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace celmill::detect {

DrawnCounts::DrawnCounts(Size size, bool is_sparse)
    : width_(size.w),
      step_(is_sparse ? tile_side : 1),
      table_((width_ + 1) * (size.h / step_ + 1)),
      tiles_(is_sparse ? tile_at(size.w, size.h) + 1 : 0) {}

void DrawnCounts::add_row(int y, std::span<const std::uint16_t> tones, std::span<const int> columns) {
    if ((y + 1) % step_ == 0)
        std::partial_sum(columns.begin(), columns.end(), &table_[(width_ + 1) * ((y + 1) / step_) + 1]);
    if (tiles_.empty()) return;
    int total = 0;
    for (int x = 0; x <= count_of(tones); x += tile_side) {
        unsigned drawn = 0;
        for (int i = std::min(x + tile_side, count_of(tones)) - 1; i >= x; --i) drawn = 2 * drawn + (tones[i] != 0);
        tiles_[tile_at(x, y)][y % tile_side] = {static_cast<std::uint16_t>(total), static_cast<std::uint16_t>(drawn)};
        total += std::popcount(drawn);
    }
}

std::int64_t DrawnCounts::in_sparse_table(Rect area) const {
    return before(area.right(), area.bottom()) - before(area.x, area.bottom()) - before(area.right(), area.y) +
           before(area.x, area.y);
}

std::int64_t DrawnCounts::before(int x, int y) const {
    std::int64_t count = table_[(width_ + 1) * (y / tile_side) + x];
    const unsigned left_of_x = (1U << x % tile_side) - 1;
    for (const TileRow row : std::span(tiles_[tile_at(x, y)]).first(y % tile_side))
        count += row.to_the_left + std::popcount(row.drawn & left_of_x);
    return count;
}

}  // namespace celmill::detect

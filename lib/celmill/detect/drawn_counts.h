#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "celmill/base/geometry.h"

namespace celmill::detect {

/// Counts the drawn pixels in any rectangle of a picture, from a summed-area table.
class DrawnCounts {
public:
    /// A sparse table has only every 16th row, and a bit for each pixel to count the rows between from.
    DrawnCounts(Size size, bool is_sparse);

    /// Call it for each row in order. `tones` is 0 for background; `columns` counts down to this row and with it.
    void add_row(int y, std::span<const std::uint16_t> tones, std::span<const int> columns);

    std::int64_t in(Rect area) const {
        if (!tiles_.empty()) return in_sparse_table(area);
        const std::uint32_t* const top = &table_[(width_ + 1) * area.y + area.x];
        const std::uint32_t* const bottom = top + (width_ + 1) * area.h;
        return bottom[area.w] - bottom[0] - top[area.w] + top[0];
    }

private:
    static constexpr int tile_side = 16;

    /// One row of a tile.
    struct TileRow {
        std::uint16_t to_the_left = 0;  ///< the drawn pixels of that row before the tile
        std::uint16_t drawn = 0;        ///< a bit for each of its own
    };

    std::int64_t in_sparse_table(Rect area) const;

    /// Above `y` and to the left of `x`, in a sparse table.
    std::int64_t before(int x, int y) const;
    std::size_t tile_at(int x, int y) const { return (width_ / tile_side + 1) * (y / tile_side) + x / tile_side; }

    std::size_t width_;
    int step_;
    std::vector<std::uint32_t> table_;  ///< `before` for every x from 0 to the width, at every `step_`th row
    std::vector<std::array<TileRow, tile_side>> tiles_;
};

}  // namespace celmill::detect

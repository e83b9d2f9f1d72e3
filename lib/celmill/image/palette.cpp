#include "celmill/image/palette.h"

#include <algorithm>
#include <cstring>

namespace celmill {

inline int Palette::index_of(Rgba colour) {
    for (std::size_t at = colour.bits() * 0x9E3779B1U >> 22;; at = (at + 1) % slots_.size()) {
        Slot& slot = slots_[at];
        if (slot.colour == colour.bits() && slot.index >= 0) [[likely]] {
            return slot.index;
        }
        if (slot.index >= 0) continue;
        if (colours_.size() == 256) return -1;
        slot = {colour.bits(), count_of(colours_)};
        colours_.push_back(colour);
        return slot.index;
    }
}

bool Palette::index_row(std::span<const Rgba> row, std::uint8_t* indexes) {
    constexpr std::size_t block = 8;
    for (std::size_t x = 0; x < row.size();) {
        const std::size_t end = std::min(x + block, row.size());
        // Most of a sprite is flat colour, which needs one look-up for a whole block.
        if (end - x == block && std::memcmp(&row[x], &row[x + 1], (block - 1) * sizeof(Rgba)) == 0) {
            const int index = index_of(row[x]);
            if (index < 0) return false;
            std::memset(indexes + x, index, block);
            x = end;
        }
        for (; x < end; ++x) {
            const int index = index_of(row[x]);
            if (index < 0) return false;
            indexes[x] = static_cast<std::uint8_t>(index);
        }
    }
    return true;
}

int nearest_colour(std::span<const Rgba> colours, Rgba wanted) {
    const auto closest =
        std::ranges::min_element(colours, {}, [&](Rgba colour) { return colour_distance(colour, wanted); });
    return static_cast<int>(closest - colours.begin());
}

}  // namespace celmill

#pragma once

#include <array>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

/// Numbers up to 256 exact colours in the order that it meets them.
class Palette {
public:
    Palette() { slots_.fill({0, -1}); }

    /// Writes each pixel's number to `indexes`. Returns false at the 257th colour.
    bool index_row(std::span<const Rgba> row, std::uint8_t* indexes);

    std::span<const Rgba> colours() const { return colours_; }

private:
    struct Slot {
        std::uint32_t colour;
        int index;
    };

    int index_of(Rgba colour);

    std::array<Slot, 1024> slots_{};
    std::vector<Rgba> colours_;
};

/// The index of the closest of `colours`.
int nearest_colour(std::span<const Rgba> colours, Rgba wanted);

}  // namespace celmill

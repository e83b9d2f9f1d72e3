#pragma once

#include <array>
#include <span>

#include "celmill/base/geometry.h"
#include "celmill/device/device_options.h"

namespace celmill {

/// The place of (x, y) in the 8x8 Bayer matrix, from 0 to 63.
constexpr int bayer_rank(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return rank;
}

/// The part of a pixel's error that goes to a neighbour.
struct ErrorShare {
    Point to;
    int sixteenths;
};

/// How far an error goes, sideways and down.
inline constexpr int error_reach = 2;

/// `dither` is floyd or atkinson.
inline std::span<const ErrorShare> error_shares(Dither dither) {
    static constexpr std::array<ErrorShare, 4> floyd{{{{1, 0}, 7}, {{-1, 1}, 3}, {{0, 1}, 5}, {{1, 1}, 1}}};
    static constexpr std::array<ErrorShare, 6> atkinson{
        {{{1, 0}, 2}, {{2, 0}, 2}, {{-1, 1}, 2}, {{0, 1}, 2}, {{1, 1}, 2}, {{0, 2}, 2}}};
    return dither == Dither::floyd ? std::span<const ErrorShare>(floyd) : atkinson;
}

}  // namespace celmill

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/geometry.h"

namespace celmill {

/// What a file's name says of its grid.
struct NamedGrid {
    std::optional<Size> cell;  ///< "Run (32x32)", "bat_8x8"
    std::optional<int> count;  ///< "run_strip8", "run_8frames"
    std::optional<int> gap;    ///< the 1 of "heart_7x6_1": both the margin and the spacing
};

/// A file's name, without its extension, taken apart.
struct Stem {
    std::string whole;
    NamedGrid grid;
    std::string plain;        ///< without the grid's cell and count
    std::string without_gap;  ///< `plain`, without the grid's gap too

    std::optional<std::int64_t> number;  ///< the one that `plain` ends in
    std::string base;                    ///< `plain` without its number; empty for "7" and "frame_7"
};

Stem parse_stem(std::string_view stem);

/// Indexes into `stems`: a group for each set that differs only in its number, in numeric order, and one for each
/// other stem. Case does not matter.
std::vector<std::vector<int>> group_by_number(std::span<const Stem> stems);

}  // namespace celmill

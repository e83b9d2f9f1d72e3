#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/geometry.h"
#include "celmill/image/clip.h"

namespace celmill {

inline constexpr std::string_view name_separators = " _-.#";

/// What a file's name says of its grid.
struct NamedGrid {
    std::optional<Size> cell;    ///< "Run (32x32)", "bat_8x8"
    std::optional<int> count;    ///< "run_strip8", "run_8frames"
    std::optional<int> gap;      ///< the 1 of "heart_7x6_1": both the margin and the spacing
    int density = 1;             ///< the 2 of "hero_16x16@2x", whose cells are 32x32
    bool is_nine_patch = false;  ///< "panel.9": one cell, inside a border of guides
};

/// A file's name, without its extension, taken apart.
struct Stem {
    std::string whole;
    NamedGrid grid;
    std::string plain;        ///< without the grid's cell and count
    std::string without_gap;  ///< `plain`, without the grid's gap too

    std::optional<std::int64_t> number;  ///< the one that `plain` ends in
    std::string base;                    ///< `plain` without its number; empty for "7" and "frame_7"
    std::string separator;               ///< what stands between the two: "_", " (", "_f"
};

Stem parse_stem(std::string_view stem);

/// The stem, if its last numbers are no frame number: Playdate's "wall-table-16-16", or Android's "panel.9".
std::optional<Stem> parse_table_or_nine_patch(std::string_view stem);

/// The "@2x" that `name` ends in, or nothing.
std::string_view density_suffix(std::string_view name);

/// Takes a delay out of `name`: "frame_0_delay-0.1s", "Frame 1 (100ms) (combine)", "walk_1_80ms".
std::optional<Delay> take_delay(std::string& name);

/// Differs between stems whose names give different grids.
std::string grid_key(const NamedGrid& grid);

/// Indexes into `stems`: a group for each set that differs only in its number, in numeric order, and one for each
/// other stem. Case does not matter, nor does the separator, unless two series would then share numbers.
/// Beside "map_1", it makes the number of "map_-1" negative.
std::vector<std::vector<int>> group_by_number(std::span<Stem> stems);

}  // namespace celmill

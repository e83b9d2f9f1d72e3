#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "celmill/detect/survey.h"

namespace celmill::detect {

inline constexpr int least_cell = 4;

/// A grid in one direction.
struct AxisGrid {
    int cell = 0;
    int margin = 0;
    int spacing = 0;
    int count = 0;          ///< of the cells up to the last that holds art
    bool is_exact = false;  ///< cells and gaps take the whole picture

    int pitch() const { return cell + spacing; }
    int start(int index) const { return margin + index * pitch(); }
    bool has_gaps() const { return margin + spacing > 0; }
    auto operator<=>(const AxisGrid&) const = default;
};

/// That grid, if its cells hold all the art and its gaps none.
std::optional<AxisGrid> axis_grid(const Lines& lines, int cell, int margin, int spacing);

/// The grids with that margin and spacing that take the whole picture, from the largest cell down.
std::vector<AxisGrid> exact_axis_grids(const Lines& lines, int margin, int spacing);

/// The shares of the cells that come right up to the gap before them, and to the one after. Blank gaps with room to
/// spare prove nothing.
std::array<double, 2> gap_contact(const Lines& lines, const AxisGrid& grid);

}  // namespace celmill::detect

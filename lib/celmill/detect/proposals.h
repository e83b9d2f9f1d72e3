#pragma once

#include <vector>

#include "celmill/detect/direction.h"

/// Of the many thousand grids that a direction has room for, these choose the few that are worth measuring.
namespace celmill::detect {

/// Grids with no gaps that leave a blank remainder, the most promising first.
std::vector<AxisGrid> propose_padded_grids(const Direction& direction);

/// Grids of several cells with a margin or spacing that the art comes up to, the most promising first.
std::vector<AxisGrid> propose_grids_with_gaps(const Direction& direction);

/// The lengths that a lone cell after `margin` may have.
std::vector<int> propose_lone_cells(const Lines& lines, int margin);

}  // namespace celmill::detect

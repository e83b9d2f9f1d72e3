// The signals of what a grid's cells hold.

#pragma once

#include <span>

#include "celmill/detect/axis_profile.h"
#include "celmill/detect/signals.h"

namespace celmill::detect {

void measure_art_in_cells(const Lines& lines, const AxisGrid& grid, AxisSignals& signals);
void measure_components_in_cells(std::span<const Component> components, int axis, const AxisGrid& grid,
                                 AxisSignals& signals);

/// Sets the signals that all the picture's grids share.
void measure_components(const SheetStats& stats, SheetSignals& signals);

void measure_cells(const SheetStats& stats, const AxisGrid& across, const AxisGrid& down, SheetSignals& signals);

}  // namespace celmill::detect

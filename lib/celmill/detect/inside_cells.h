#pragma once

#include <span>

#include "celmill/detect/axis_grid.h"
#include "celmill/detect/signals.h"

/// The signals of what a grid's cells hold.
namespace celmill::detect {

void measure_art_in_cells(const Lines& lines, const AxisGrid& grid, AxisSignals& signals);
void measure_pieces_in_cells(std::span<const Piece> pieces, int axis, const AxisGrid& grid, AxisSignals& signals);

/// Sets the signals that all the picture's grids share.
void measure_pieces(const Survey& survey, SheetSignals& signals);

void measure_cells(const Survey& survey, const AxisGrid& across, const AxisGrid& down, SheetSignals& signals);

}  // namespace celmill::detect

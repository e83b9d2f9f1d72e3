#pragma once

#include <optional>
#include <vector>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// The columns and rows of `grid` in a picture of `size`. Either may be 0.
Size grid_shape(Size size, const Grid& grid);

/// The part of such a picture that the cells and their margins take.
Size grid_extent(Size size, const Grid& grid);

/// Whether the grid has a cell, and leaves nothing over but blank pixels or gutter.
bool grid_fits(ImageView sheet, const Grid& grid);

/// The grid of `count` cells in one row, or else in one column, if either divides the picture.
std::optional<Grid> strip_grid(Size size, int count, Gap margin, Gap spacing);

/// Where each cell is, left to right and then down. Art that is left over makes a last column or row of smaller
/// rectangles, if they lack at most a quarter of the cell. Throws an `Error` if the grid does not fit even so.
/// With `most`, it gives no more than that many.
std::vector<Rect> cell_rects(ImageView sheet, const Grid& grid, std::optional<int> most = {});

/// The cells as Tiled has them: each that is whole, whatever lies beside the last. Throws an `Error` if there is none.
std::vector<Rect> whole_cell_rects(ImageView sheet, const Grid& grid);

/// How many of `cells` are left without the blank ones at the end; at least 1.
int count_to_last_drawn(ImageView sheet, std::span<const Rect> cells);

}  // namespace celmill

#pragma once

#include "celmill/load/map/tile_pictures.h"

namespace celmill::tmx {

/// A picture as it lies on one cell.
struct Piece {
    const TileLook* look = nullptr;
    Point at;  ///< from the cell's corner
    int alpha = 255;
    int mode = 0;  ///< from `blend_mode`

    auto operator<=>(const Piece&) const = default;
};

/// The number of the blend mode that Tiled calls `name`; 0 for "normal". Throws an `Error` for an unknown one.
int blend_mode(std::string_view name);

/// What `pieces`, listed from the top down, show in a cell, until their animations repeat together.
/// With `only_under_top`, what is clear in the first stays clear, so that a game may still draw between the layers.
TileLook blend_pieces(std::span<const Piece> pieces, Size cell, bool only_under_top, TilePictures& pictures);

}  // namespace celmill::tmx

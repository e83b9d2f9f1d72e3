#pragma once

#include "celmill/source/map/tile_pictures.h"

namespace celmill::tmx {

/// What one layer has in a cell.
struct LayerTile {
    std::uint32_t cell = 0;
    int alpha = 255;  ///< the layer's

    auto operator<=>(const LayerTile&) const = default;
};

/// The frames of the first of `stack`, with the others, from the top down, showing through it. A device cannot blend,
/// so this is done beforehand. Where that tile is clear it stays so, and a game may still draw between the layers.
std::vector<TileFrame> blend_tiles(std::span<const LayerTile> stack, TilePictures& pictures);

}  // namespace celmill::tmx

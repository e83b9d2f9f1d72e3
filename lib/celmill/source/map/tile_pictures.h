#pragma once

#include <map>

#include "celmill/source/map/tmx.h"
#include "celmill/source/sprite_plan.h"

namespace celmill::tmx {

/// One frame of a tile, flipped as its cell says.
struct TileFrame {
    Frame frame;
    int ms = 0;  ///< 0 stops the animation on this frame
    FrameOrigin origin;
};

struct TileLook {
    std::vector<TileFrame> frames;  ///< at least one
    bool is_opaque = true;          ///< every pixel of every frame is
    bool is_translucent = false;    ///< some pixel is neither opaque nor clear
};

/// Cuts a map's tiles from its pictures. A picture is read only when a tile of it is asked for.
class TilePictures {
public:
    /// Borrows `cut`.
    TilePictures(const MapCut& cut, std::int64_t max_pixels) : cut_(cut), map_(*cut.map), max_pixels_(max_pixels) {}

    /// Throws an `Error` if the map has no such tile, or if it does not fill one cell.
    const TileLook& look_of(std::uint32_t cell);

    /// Empty if it has none.
    std::string class_of(std::uint32_t cell) const;

    /// Counts that many more tiles' pixels as made, and throws an `Error` past the limit.
    void count_made(std::int64_t tiles);

private:
    const Tileset& tileset_of(int id) const;
    Frame picture(int index);
    TileFrame cut_tile(const Tileset& tileset, int tile);

    const MapCut& cut_;
    const Map& map_;
    std::int64_t max_pixels_;
    std::int64_t made_pixels_ = 0;
    std::int64_t read_pixels_ = 0;
    std::map<std::uint32_t, TileLook> looks_;
};

}  // namespace celmill::tmx

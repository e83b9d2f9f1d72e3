#pragma once

#include <array>
#include <map>
#include <set>
#include <tuple>

#include "celmill/import/tiled/map.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill::tmx {

struct TileFrame {
    Frame frame;
    Point at;    ///< from the place where it is drawn
    int ms = 0;  ///< 0 stops the animation on this frame
    FrameOrigin origin;
};

/// A still or animated picture, ready to be drawn.
struct TileLook {
    std::vector<TileFrame> frames;  ///< at least one
    Rect bounds;                    ///< around all of them
    bool is_opaque = true;          ///< every frame is, in all of `bounds`
    bool is_translucent = false;    ///< some pixel is neither opaque nor clear

    static TileLook of(std::vector<TileFrame> frames);
};

/// Cuts a map's tiles from its pictures, and flips, stretches, turns and tints them. A picture is read only when it is
/// asked for. Each function throws an `Error` if the map lacks the tile or the picture.
class TilePictures {
public:
    /// Borrows `cut`.
    TilePictures(const MapCut& cut, std::int64_t max_pixels) : cut_(cut), map_(*cut.map), max_pixels_(max_pixels) {}

    /// A tile in a layer, from the top left corner of its cell.
    const TileLook& look_of(std::uint32_t cell, Rgba tint);

    /// A tile as an object. One of no size has the tile's.
    const TileLook& look_of(std::uint32_t cell, Placement placement, Rgba tint);

    /// The picture of an image layer, or else a cell of its tint.
    const TileLook& look_of(const Layer& layer);

    /// The palette of the first indexed picture that a tile was taken from; empty if there is none.
    std::vector<Rgba> palette() const;

    /// Empty if the tile has no class.
    std::string class_of(std::uint32_t cell) const;

    /// Counts that many more pictures as made, and throws an `Error` past the limit.
    void count_made(std::int64_t count, Size size);

private:
    const Tileset& tileset_of(int id) const;
    Frame picture(int index);
    TileFrame cut_tile(const Tileset& tileset, int tile);
    TileFrame placed(TileFrame tile, std::uint32_t cell, const Placement& placement, Rgba tint);

    const MapCut& cut_;
    const Map& map_;
    std::int64_t max_pixels_;
    std::int64_t made_pixels_ = 0;
    std::int64_t read_pixels_ = 0;
    std::set<int> used_pictures_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::array<double, 7>>, TileLook> tiles_;
    std::map<const Layer*, TileLook> images_;
};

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

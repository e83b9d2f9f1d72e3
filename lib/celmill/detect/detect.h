#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// What the words of a picture's name suggest. Unlike a size in the name, it only weighs with the pixels.
enum class NameHint : std::uint8_t {
    none,
    one_frame,  ///< "GrassBackground", "parallax/trees"
    sheet,      ///< "hero_spritesheet", "DirtTiles"
    extruded,   ///< "town-extruded"
};

/// `folder` is the picture's own, below the art folder. It counts only if `stem` tells nothing.
NameHint hint_in_name(std::string_view stem, std::string_view folder);

/// What is known of a picture besides its pixels.
struct Clues {
    std::span<const Size> folder_cells;  ///< the cells of the sheets beside it, once for each
    NameHint name = NameHint::none;
    bool among_stills = false;      ///< several pictures beside it are surely one frame, and none is surely a sheet
    bool among_padded = false;      ///< many sheets beside it leave a blank remainder
    std::optional<Grid> copy_grid;  ///< that of a copy at another scale, brought to this one's
    std::optional<Gap> margin;      ///< these three rule out the grids that disagree
    std::optional<Gap> spacing;
    std::optional<int> count;
    int series_length = 1;  ///< the more numbered files like it there are, the likelier that it is one frame

    std::uint64_t digest() const;
};

/// Finds the picture's grid; the cell is the whole picture if it is no sheet. Empty if the clues allow no grid.
/// `cell_rects` cuts every grid of the guess into whole cells.
std::optional<Guess> detect_grid(ImageView picture, const Clues& clues = {});

/// Whether the guess needs a person to look at it.
bool is_doubtful(const Guess& guess);

}  // namespace celmill

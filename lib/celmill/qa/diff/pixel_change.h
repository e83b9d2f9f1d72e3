#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "celmill/image/image.h"

/// How one picture became another. Pictures of two sizes are compared with their top left corners together.
namespace celmill {

struct PixelChange {
    enum class Kind : std::uint8_t { none, moved, mirrored, recoloured, redrawn };

    Kind kind = Kind::none;
    std::int64_t pixels = 0;                           ///< that differ
    Point offset;                                      ///< of a move
    bool is_cut_off = false;                           ///< the move took part of the drawing past the edge
    std::optional<std::pair<Rgba, Rgba>> only_colour;  ///< old and new, if a recolouring replaced just one
};

PixelChange compare_pixels(ImageView before, ImageView after);

/// The pixels that differ, in bright colours over a dim copy of the rest: green for those that appeared, red for
/// those that went, and pink for the others. It is opaque, and large enough for both.
Image changed_pixels(ImageView before, ImageView after);

}  // namespace celmill

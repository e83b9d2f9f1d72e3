#pragma once

#include <optional>
#include <span>

#include "celmill/qa/rules/checked_sprite.h"

namespace celmill {

/// A frame near the one in question, and how far a figure that travels has gone from there to it.
struct NearbyFrame {
    int frame = 0;
    Point travel;
};

/// How a frame's figure lies against those of the frames near it. Lengths are in pixels, along the axis of the move.
struct Displacement {
    Point offset;
    double distance = 0;
    double figure_size = 0;
    double others_spread = 0;       ///< how far the others are from each other
    double likeness = 0;            ///< to the one that it is most like, once aligned
    bool is_cut_off = false;        ///< it runs into the cell's edge, as a crouch seems to do too
    bool others_are_moved = false;  ///< they are one drawing in several places, as a weapon in a hand is
};

/// Empty unless the whole figure, its centre and both its edges, lies to one side of all of `others`, which hold their
/// place. A bob, a lean or a squash leaves one edge where it was. No frame may be empty.
std::optional<Displacement> displacement_of(const CheckedSprite& checked, int frame,
                                            std::span<const NearbyFrame> others);

}  // namespace celmill

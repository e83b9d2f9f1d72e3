#pragma once

#include <string>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// The factor `up / down`, in its lowest terms.
struct Scale {
    int up = 1;
    int down = 1;
    bool is_whole = true;  ///< it was written N or 1/N

    bool is_one() const { return up == down; }
    double factor() const { return static_cast<double>(up) / down; }
    bool operator==(const Scale&) const = default;
};

/// Each side is rounded to the nearest pixel, or up for a whole factor, and is at least 1.
Size scaled_size(Size size, Scale scale);

/// Whether the frames have the many colours or the soft edges that pixel art has not. It decodes a few at most.
bool looks_painted(const Frames& frames);

/// Resizes the frames and their companions as `sprite.resampling` says, each on its own. Pivots and boxes follow.
void resample(Sprite& sprite, Size size);

/// Moves the pivots and boxes of a sprite whose frames have gone from `before` to their present size.
void scale_geometry(Sprite& sprite, Size before);

/// The nearest point within the limits.
Point rounded_point(double x, double y);

}  // namespace celmill

#pragma once

#include "celmill/base/bytes.h"

namespace celmill {

/// How a JPEG asks viewers to show it, as a phone's does: mirrored first, and then turned.
struct Orientation {
    bool flip_x = false;
    bool flip_y = false;
    bool turn_left = false;
};

/// Damaged Exif data asks nothing.
Orientation exif_orientation(ByteView jpeg);

}  // namespace celmill

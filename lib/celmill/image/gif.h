#pragma once

#include <span>

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

bool is_gif(ByteView start);

/// The frames are composed as a browser shows them, and have the delays that it plays.
Clip open_gif(Bytes file, std::int64_t max_pixels);

struct EncodedGif {
    Bytes file;
    bool exact = true;  ///< false if a frame had partial alpha, or more than 255 colours
};

/// The frames must be of one size, and their delays whole hundredths of a second. `plays` is 1, or 0 for ever.
EncodedGif encode_gif(std::span<const Shown> frames, int plays);

}  // namespace celmill

#pragma once

#include <span>

#include "celmill/base/bytes.h"
#include "celmill/base/files.h"
#include "celmill/image/clip.h"
#include "celmill/image/frames.h"

namespace celmill {

bool is_gif(ByteView start);

/// The frames are composed as a browser shows them, and have the delays that it plays.
Clip open_gif(FileBytes file, std::int64_t max_pixels);

struct EncodedGif {
    Bytes file;
    bool exact = true;  ///< false if a frame had partial alpha, or more than 255 colours
};

/// Each frame has a delay of whole hundredths of a second. `plays` is 1, or 0 for ever. Holds a few frames at a time.
EncodedGif encode_gif(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers);

/// The parts of a file, for a writer that knows what changes.
namespace gif {

inline constexpr int most_codes = 4096;
inline constexpr char trailer = ';';

Bytes start_file(Size size, int plays);

/// There is an index for each pixel of the patch. The first of `colours` is clear, and shows what was there before.
Bytes frame(Patch patch, std::span<const std::uint8_t> indexes, std::span<const Rgba> colours, Delay delay);

}  // namespace gif

}  // namespace celmill

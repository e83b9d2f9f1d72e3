#pragma once

#include "celmill/base/bytes.h"
#include "celmill/base/file_bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

bool is_webp(ByteView start);

/// Still or animated, lossy or lossless. The frames are composed as a browser shows them, and have the delays that it
/// plays.
Clip open_webp(FileBytes file, std::int64_t max_pixels);

}  // namespace celmill

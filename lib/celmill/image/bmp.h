#pragma once

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

bool is_bmp(ByteView start);
Size bmp_size(ByteView start);

/// Opens Windows and OS/2 bitmaps: indexed, run-length or with bit masks. stb_image reads no runs, and misplaces the
/// palette or the masks under several of the headers.
Clip open_bmp(Bytes file, std::int64_t max_pixels);

}  // namespace celmill

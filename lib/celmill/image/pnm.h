#pragma once

#include "celmill/base/bytes.h"
#include "celmill/image/image.h"

namespace celmill {

/// Decodes PBM, PGM and PPM, plain or raw (P1 to P6). stb_image reads only P5 and P6, and ignores their range.
Image decode_pnm(ByteView file, std::int64_t max_pixels);

}  // namespace celmill

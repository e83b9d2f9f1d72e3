#pragma once

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

bool is_pnm(ByteView start);
Size pnm_size(ByteView start);

/// Opens PBM, PGM and PPM, plain or raw (P1 to P6). stb_image reads only P5 and P6, and ignores their range.
Clip open_pnm(Bytes file, std::int64_t max_pixels);

}  // namespace celmill

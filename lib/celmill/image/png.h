#pragma once

#include <span>

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

bool is_png(ByteView start);

/// Opens any PNG; an APNG is composed as a browser does it. Checksums are verified; colour profiles are ignored.
Clip open_png(Bytes file, std::int64_t max_pixels);

/// Loses nothing. Up to 256 colours make an indexed file. No colour or time chunks are written.
Bytes encode_png(ImageView image);

/// The frames must be of one size, and their delays' terms fit 16 bits.
Bytes encode_apng(std::span<const Shown> frames, int plays);

}  // namespace celmill

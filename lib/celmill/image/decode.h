#pragma once

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

/// Whether a file that starts with these 32 or more bytes is surely a picture. TGA has no mark, so it never is.
bool has_picture_signature(ByteView start);

/// Opens a PNG, APNG, GIF, JPEG, BMP, PNM or TGA; the content decides which.
/// Throws an `Error` if the file is damaged, or past a limit.
Clip open_picture(Bytes file, std::int64_t max_pixels);

}  // namespace celmill

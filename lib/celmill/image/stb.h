#pragma once

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

/// The formats that stb_image reads. We add what it leaves out: the limits, and an error for a file that ends early.
namespace celmill {

bool is_jpeg(ByteView start);
Clip open_jpeg(Bytes file, std::int64_t max_pixels);

/// TGA has no signature, so this says only that the file may be one.
bool is_tga(ByteView start);
Size tga_size(ByteView start);
Clip open_tga(Bytes file, std::int64_t max_pixels);

namespace stb {

/// Decodes one of those or a still PNG, with no check of limits or of a PNG's checksums.
Image decode(ByteView file);

}  // namespace stb
}  // namespace celmill

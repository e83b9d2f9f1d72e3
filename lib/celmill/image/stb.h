#pragma once

#include "celmill/base/bytes.h"
#include "celmill/base/limits.h"
#include "celmill/image/image.h"

namespace celmill::stb {

/// Decodes a BMP, TGA, JPEG or still PNG with stb_image. Adds what that library leaves out: the limits, and an
/// error for a file that ends early. It checks no PNG checksum.
Image decode(ByteView file, std::int64_t max_pixels = INT64_MAX);

}  // namespace celmill::stb

#pragma once

#include <vector>

#include "celmill/image/image.h"
#include "celmill/image/png_format.h"

namespace celmill::png {

/// Empty unless the file is indexed.
std::vector<Rgba> palette_colours(const Header& header);

/// The length of the filtered rows, which is what the zlib stream holds.
std::size_t filtered_bytes(const Header& header);

/// Decodes one zlib stream of filtered rows. Files of up to 8 bits that are not interlaced take our own tuned
/// path; stb_image reads the rest, once their checksum has been verified here.
Image decode_pixels(const Header& header, ByteView packed);

}  // namespace celmill::png

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "celmill/base/bytes.h"

namespace celmill {

/// Appends the rows of a picture as raw deflate blocks that end on a whole byte. Sprites are mostly long repeats, and
/// it passes over those where libdeflate's fastest levels index every byte.
/// `unfiltered_pitch` is the bytes from one row to the next, or 0 if the rows are filtered, and so are not alike.
void append_deflated(Bytes& out, std::span<const std::uint8_t> rows, std::size_t unfiltered_pitch, bool is_last);

}  // namespace celmill

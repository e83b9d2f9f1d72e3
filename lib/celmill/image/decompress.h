#pragma once

#include <cstdint>
#include <span>

#include "celmill/base/bytes.h"

namespace celmill {

enum class Compression : std::uint8_t { zlib, gzip, zstd };

/// Whether `packed` is a sound stream that fills `out` exactly.
bool decompress_exactly(Compression compression, ByteView packed, std::span<std::uint8_t> out);

}  // namespace celmill

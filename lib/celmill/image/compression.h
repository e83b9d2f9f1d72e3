#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "celmill/base/bytes.h"
#include "celmill/base/workers.h"

namespace celmill {

enum class Compression : std::uint8_t { zlib, gzip, zstd };

/// Whether `packed` is a sound stream that fills `out` exactly.
bool decompress_exactly(Compression compression, ByteView packed, std::span<std::uint8_t> out);

/// Throws an `Error` if a stream of `packed_bytes` cannot hold `size` bytes. Call it before taking their memory.
void check_inflatable(std::uint64_t packed_bytes, std::uint64_t size);

/// Fills `out` from the stream and verifies its checksum. Throws an `Error` if it is damaged or short.
void inflate(ByteView packed, std::span<std::uint8_t> out);

/// `level` is from 1, the fastest, to 12.
Bytes deflate(std::span<const std::uint8_t> data, int level);

/// Makes one zlib stream of data that comes in parts, so that it is never held whole. That costs a few percent in size.
class DeflateStream {
public:
    /// The next bytes of the stream. They do not depend on the number of workers.
    Bytes add(std::span<const std::uint8_t> data, int level, bool is_last, Workers& workers);

private:
    bool started_ = false;
    std::uint32_t checksum_ = 1;
};

std::uint32_t crc32(ByteView bytes);

}  // namespace celmill

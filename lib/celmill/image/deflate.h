#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "celmill/base/bytes.h"
#include "celmill/base/workers.h"

/// zlib streams and CRC-32.
namespace celmill {

/// Throws an `Error` if a stream of `packed_bytes` cannot hold `size` bytes. Call it before taking their memory.
void check_inflatable(std::uint64_t packed_bytes, std::uint64_t size);

/// Fills `out` from the stream and verifies its checksum. Throws an `Error` if it is damaged or short.
void inflate(ByteView packed, std::span<std::uint8_t> out);

/// `level` is from 1, the fastest, to 12.
Bytes deflate(std::span<const std::uint8_t> data, int level);

/// The quickest way for the rows of a PNG. `unfiltered_pitch` is as `append_deflated` takes it.
Bytes deflate_rows(std::span<const std::uint8_t> rows, std::size_t unfiltered_pitch);

/// Makes one zlib stream of filtered rows that come in parts.
class DeflateStream {
public:
    /// The next bytes of the stream. They do not depend on the number of workers.
    Bytes add(std::span<const std::uint8_t> data, bool is_last, Workers& workers);

private:
    bool started_ = false;
    std::uint32_t checksum_ = 1;
};

std::uint32_t crc32(ByteView bytes);

}  // namespace celmill

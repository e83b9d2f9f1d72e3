#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "celmill/base/bytes.h"

namespace celmill {

/// Some bytes as they are, and then a copy of earlier ones.
struct Repeat {
    static constexpr std::size_t longest = 258;
    static constexpr std::size_t furthest = 32'768;

    std::uint32_t literals = 0;
    std::uint16_t length = 0;  ///< from 3, or 0 for no copy
    std::uint16_t distance = 0;
};

/// Writes the blocks of a deflate stream (RFC 1951), each with its own Huffman codes.
class BlockWriter {
public:
    /// Borrows `out`, and appends to it.
    explicit BlockWriter(Bytes& out) : out_(out) {}

    /// `data` is where the bytes that `repeats` stand for begin.
    void write(const std::uint8_t* data, std::span<const Repeat> repeats, bool is_last);

    /// Writes an empty block, after which another writer's bytes may follow.
    void end_on_a_byte();

private:
    Bytes& out_;
    int bits_in_last_byte_ = 0;
};

}  // namespace celmill

#pragma once

#include <cstdint>
#include <span>

namespace celmill {

struct HuffmanCode {
    std::uint16_t bits = 0;   ///< the first to be written is the lowest
    std::uint8_t length = 0;  ///< 0 for a symbol that has no code
};

/// Gives each symbol that is counted a canonical code of up to `most_bits`, as RFC 1951 defines them.
/// The set of codes is always complete, so one or two symbols that are not counted may get one too.
void make_huffman_codes(std::span<const std::uint32_t> counts, int most_bits, std::span<HuffmanCode> codes);

}  // namespace celmill

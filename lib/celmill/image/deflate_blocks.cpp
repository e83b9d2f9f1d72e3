#include "celmill/image/deflate_blocks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "celmill/base/geometry.h"
#include "celmill/image/huffman.h"

namespace celmill {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int end_of_block = 256;
constexpr int literal_symbols = 286;  // bytes, the end, and lengths
constexpr int distance_symbols = 30;

/// A symbol, and the plain bits that follow its code.
struct DeflateSymbol {
    std::uint16_t number = 0;
    std::uint16_t extra = 0;
    int extra_bits = 0;
};

/// Each power of two has `1 << precision` symbols.
constexpr DeflateSymbol symbol_in_ranges(unsigned value, int precision, int first) {
    const int extra_bits = static_cast<int>(std::bit_width(value | 1U << precision)) - precision - 1;
    return {static_cast<std::uint16_t>(first + (extra_bits << precision) + (value >> extra_bits)),
            static_cast<std::uint16_t>(value & ((1U << extra_bits) - 1)), extra_bits};
}

constexpr auto length_symbols = [] {
    std::array<DeflateSymbol, Repeat::longest + 1> symbols{};
    for (unsigned length = 3; length < Repeat::longest; ++length)
        symbols[length] = symbol_in_ranges(length - 3, 2, end_of_block + 1);
    symbols[Repeat::longest] = {literal_symbols - 1};
    return symbols;
}();

constexpr DeflateSymbol distance_symbol(unsigned distance) {
    return symbol_in_ranges(distance - 1, 1, 0);
}

/// It stores eight bytes at a time, so it needs that much room past the end.
struct BitSink {
    std::uint8_t* out = nullptr;
    std::uint64_t bits = 0;
    int count = 0;

    /// Up to 56 bits between flushes.
    void add(std::uint64_t value, int length) {
        bits |= value << count;
        count += length;
    }
    void add(HuffmanCode code) { add(code.bits, code.length); }
    void add(std::span<const HuffmanCode> codes, DeflateSymbol symbol) {
        const HuffmanCode code = codes[symbol.number];
        add(code.bits | std::uint64_t{symbol.extra} << code.length, code.length + symbol.extra_bits);
    }

    void flush() {
        std::memcpy(out, &bits, sizeof bits);
        out += count >> 3;
        bits >>= count & ~7;
        count &= 7;
    }
};

struct BlockCodes {
    std::array<HuffmanCode, literal_symbols> literals;
    std::array<HuffmanCode, distance_symbols> distances;
    std::size_t most_bytes = 0;  ///< that the block takes
};

BlockCodes codes_for(const std::uint8_t* data, std::span<const Repeat> repeats) {
    std::array<std::uint32_t, literal_symbols> literals{};
    std::array<std::uint32_t, distance_symbols> distances{};
    for (const Repeat& repeat : repeats) {
        for (const std::uint8_t* const end = data + repeat.literals; data < end; ++data) ++literals[*data];
        if (repeat.length == 0) continue;
        ++literals[length_symbols[repeat.length].number];
        ++distances[distance_symbol(repeat.distance).number];
        data += repeat.length;
    }
    literals[end_of_block] = 1;
    BlockCodes codes;
    make_huffman_codes(literals, 15, codes.literals);
    make_huffman_codes(distances, 15, codes.distances);
    constexpr std::size_t most_header_bytes = 600;
    constexpr std::size_t most_repeat_bytes = 5;  // besides the code of its length
    std::size_t bits = 0;
    for (int i = 0; i < literal_symbols; ++i) bits += std::size_t{literals[i]} * codes.literals[i].length;
    codes.most_bytes = most_header_bytes + bits / 8 + most_repeat_bytes * repeats.size();
    return codes;
}

/// Symbols 0 to 15 are lengths of codes. 16 repeats the last, and 17 and 18 are runs of zeros.
std::vector<DeflateSymbol> with_runs(std::span<const std::uint8_t> lengths) {
    std::vector<DeflateSymbol> symbols;
    symbols.reserve(lengths.size());
    for (int at = 0, run = 0; at < count_of(lengths); at += run) {
        const std::uint8_t length = lengths[at];
        const int most = length == 0 ? 138 : at > 0 && lengths[at - 1] == length ? 6 : 1;
        for (run = 1; run < most && at + run < count_of(lengths) && lengths[at + run] == length;) ++run;
        if (run < 3) {
            symbols.push_back({length});
            run = 1;
        } else if (run < 11) {
            symbols.push_back({static_cast<std::uint16_t>(length == 0 ? 17 : 16), static_cast<std::uint16_t>(run - 3),
                               length == 0 ? 3 : 2});
        } else {
            symbols.push_back({18, static_cast<std::uint16_t>(run - 11), 7});
        }
    }
    return symbols;
}

void write_block_header(BitSink& sink, const BlockCodes& codes, bool is_last) {
    std::vector<std::uint8_t> lengths;
    lengths.reserve(literal_symbols + distance_symbols);
    const auto add_lengths = [&](std::span<const HuffmanCode> all) {
        while (all.back().length == 0) all = all.first(all.size() - 1);
        for (const HuffmanCode code : all) lengths.push_back(code.length);
        return all.size();
    };
    constexpr int own_codes = 2;
    sink.add(own_codes << 1 | (is_last ? 1 : 0), 3);
    sink.add(add_lengths(codes.literals) - 257, 5);
    sink.add(add_lengths(codes.distances) - 1, 5);

    constexpr std::array order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const std::vector<DeflateSymbol> symbols = with_runs(lengths);
    std::array<std::uint32_t, order.size()> counts{};
    for (const DeflateSymbol symbol : symbols) ++counts[symbol.number];
    std::array<HuffmanCode, order.size()> length_codes;
    make_huffman_codes(counts, 7, length_codes);
    std::size_t stated = order.size();
    while (stated > 4 && length_codes[order[stated - 1]].length == 0) --stated;
    sink.add(stated - 4, 4);
    for (std::size_t i = 0; i < stated; ++i) {
        sink.add(length_codes[order[i]].length, 3);
        sink.flush();
    }
    for (const DeflateSymbol symbol : symbols) {
        sink.add(length_codes, symbol);
        sink.flush();
    }
}

/// Takes the sink by value, so that it stays in registers.
BitSink write_repeats(BitSink sink, const std::uint8_t* data, std::span<const Repeat> repeats,
                      const BlockCodes& codes) {
    for (const Repeat repeat : repeats) {
        const std::uint8_t* const end = data + repeat.literals;
        for (; end - data >= 3; data += 3) {
            for (int i = 0; i < 3; ++i) sink.add(codes.literals[data[i]]);
            sink.flush();
        }
        for (; data < end; ++data) sink.add(codes.literals[*data]);
        sink.flush();
        if (repeat.length == 0) continue;
        sink.add(codes.literals, length_symbols[repeat.length]);
        sink.add(codes.distances, distance_symbol(repeat.distance));
        sink.flush();
        data += repeat.length;
    }
    sink.add(codes.literals[end_of_block]);
    sink.flush();
    return sink;
}

}  // namespace

void BlockWriter::write(const std::uint8_t* data, std::span<const Repeat> repeats, bool is_last) {
    const BlockCodes codes = codes_for(data, repeats);
    const std::size_t start = out_.size() - (bits_in_last_byte_ > 0 ? 1 : 0);
    out_.resize(start + codes.most_bytes);
    BitSink sink{unsigned_data(out_) + start, unsigned_data(out_)[start], bits_in_last_byte_};
    write_block_header(sink, codes, is_last);
    sink = write_repeats(sink, data, repeats, codes);
    bits_in_last_byte_ = sink.count;
    out_.resize(sink.out - unsigned_data(out_) + (sink.count > 0 ? 1 : 0));
}

void BlockWriter::end_on_a_byte() {
    // A stored block starts with three zero bits, and its length and the complement of that start on a byte.
    if (bits_in_last_byte_ == 0 || bits_in_last_byte_ > 5) out_ += '\0';
    append_integer(out_, 0xFFFF0000, 4, Endian::little);
    bits_in_last_byte_ = 0;
}

}  // namespace celmill

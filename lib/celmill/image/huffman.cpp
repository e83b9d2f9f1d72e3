#include "celmill/image/huffman.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "celmill/base/geometry.h"

namespace celmill {
namespace {

constexpr int longest_code = 15;

/// How many codes there are of each length.
using LengthCounts = std::array<int, longest_code + 1>;

/// A symbol's count in the high half and its number in the low, so that sorting has no ties.
using CountedSymbol = std::uint64_t;

/// Of Huffman's tree for `symbols`, which are sorted, with the leaves that lie too deep raised to `most_bits`.
LengthCounts leaf_depths(std::span<const CountedSymbol> symbols, int most_bits) {
    struct Node {
        std::uint64_t weight = 0;
        int parent = 0;
        int depth = 0;
    };
    const int leaves = count_of(symbols);
    std::vector<Node> nodes(2 * leaves - 1);
    for (int i = 0; i < leaves; ++i) nodes[i].weight = symbols[i] >> 32;
    // Branches are made in order of weight, so the lightest node is the next leaf or the next branch.
    for (int made = leaves, leaf = 0, branch = leaves; made < count_of(nodes); ++made) {
        for (int child = 0; child < 2; ++child) {
            const bool takes_leaf = leaf < leaves && (branch == made || nodes[leaf].weight <= nodes[branch].weight);
            Node& lightest = nodes[takes_leaf ? leaf++ : branch++];
            lightest.parent = made;
            nodes[made].weight += lightest.weight;
        }
    }
    LengthCounts depths{};
    for (int i = count_of(nodes) - 2; i >= 0; --i) {
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
        if (i < leaves) ++depths[std::min(nodes[i].depth, most_bits)];
    }
    return depths;
}

/// Makes room for the raised leaves: each round pairs one of the longest codes with the longest of the others.
void make_codes_fit(LengthCounts& lengths, int most_bits) {
    int excess = -(1 << most_bits);
    for (int length = 1; length <= most_bits; ++length) excess += lengths[length] << (most_bits - length);
    for (; excess > 0; --excess) {
        int shorter = most_bits - 1;
        while (lengths[shorter] == 0) --shorter;
        --lengths[most_bits];
        --lengths[shorter];
        lengths[shorter + 1] += 2;
    }
}

std::uint16_t reversed_bits(unsigned code, int length) {
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
    return static_cast<std::uint16_t>(((code & 0xFF) << 8 | code >> 8) >> (16 - length));
}

}  // namespace

void make_huffman_codes(std::span<const std::uint32_t> counts, int most_bits, std::span<HuffmanCode> codes) {
    std::vector<CountedSymbol> symbols;
    symbols.reserve(counts.size());
    for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
        if (counts[symbol] > 0) symbols.push_back(CountedSymbol{counts[symbol]} << 32 | symbol);
    }
    for (std::size_t symbol = 0; symbols.size() < 2; ++symbol) {
        if (counts[symbol] == 0) symbols.push_back(symbol);
    }
    std::ranges::sort(symbols);
    LengthCounts lengths = leaf_depths(symbols, most_bits);
    make_codes_fit(lengths, most_bits);

    std::ranges::fill(codes, HuffmanCode{});
    auto rarest = symbols.begin();
    for (int length = most_bits; length > 0; --length) {
        for (int i = 0; i < lengths[length]; ++i)
            codes[*rarest++ & UINT32_MAX].length = static_cast<std::uint8_t>(length);
    }
    std::array<unsigned, longest_code + 1> next{};
    for (int length = 2; length <= most_bits; ++length) next[length] = (next[length - 1] + lengths[length - 1]) << 1;
    for (HuffmanCode& code : codes) {
        if (code.length > 0) code.bits = reversed_bits(next[code.length]++, code.length);
    }
}

}  // namespace celmill

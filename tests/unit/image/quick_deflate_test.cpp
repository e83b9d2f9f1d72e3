#include "celmill/image/quick_deflate.h"

#include <cstdint>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "celmill/image/deflate.h"
#include "celmill/image/huffman.h"

namespace celmill::test {
namespace {

using RowBytes = std::vector<std::uint8_t>;

/// Noise in `values` values, runs, and copies from up to twice as far back as a stream can reach.
RowBytes runs_and_copies(std::size_t size, unsigned values, unsigned seed) {
    std::mt19937 random(seed);
    RowBytes bytes;
    while (bytes.size() < size) {
        const auto kind = bytes.empty() ? 0 : random() % 3;
        const std::size_t length = 1 + random() % (random() % 8 == 0 ? 700 : 12);
        const std::size_t distance = kind == 2 ? 1 + random() % std::min<std::size_t>(bytes.size(), 70'000) : 1;
        for (std::size_t i = 0; i < length; ++i)
            bytes.push_back(kind == 0 ? static_cast<std::uint8_t>(random() % values) : bytes[bytes.size() - distance]);
    }
    bytes.resize(size);
    return bytes;
}

RowBytes inflated(ByteView packed, std::size_t size) {
    RowBytes bytes(size);
    inflate(packed, bytes);
    return bytes;
}

}  // namespace

TEST(QuickDeflate, GivesBackRowsOfAnyPitch) {
    for (const std::size_t pitch : {0, 1, 65, 32'768, 32'769, 100'000}) {
        for (const unsigned values : {1, 2, 17, 256}) {
            const RowBytes rows = runs_and_copies(150'000 + values, values, static_cast<unsigned>(pitch));
            EXPECT_TRUE(inflated(deflate_rows(rows, pitch), rows.size()) == rows) << pitch << " " << values;
        }
    }
}

TEST(QuickDeflate, NoiseGrowsByUnderAHundredth) {
    std::mt19937 random(1);
    RowBytes rows(200'000);
    for (std::uint8_t& byte : rows) byte = static_cast<std::uint8_t>(random());
    for (const std::size_t pitch : {0, 400}) {
        const Bytes packed = deflate_rows(rows, pitch);
        EXPECT_LT(packed.size(), rows.size() * 101 / 100);
        EXPECT_TRUE(inflated(packed, rows.size()) == rows);
    }
}

TEST(QuickDeflate, RowLikeTheOneAboveCostsLittle) {
    const RowBytes row = runs_and_copies(1'000, 60, 1);
    RowBytes rows;
    for (int y = 0; y < 100; ++y) rows.insert(rows.end(), row.begin(), row.end());
    EXPECT_LT(deflate_rows(rows, row.size()).size(), 2 * row.size());
}

TEST(QuickDeflate, FinelyShadedIndexesTakeNoMoreThanWithLibdeflate) {
    constexpr int side = 400;
    RowBytes rows;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) rows.push_back(static_cast<std::uint8_t>((x * x + y * y) / 900));
    }
    EXPECT_LE(deflate_rows(rows, side).size(), deflate(rows, 2).size());
}

TEST(QuickDeflate, PartsOfEveryShortLengthMakeOneStream) {
    Workers workers(1);
    DeflateStream stream;
    Bytes packed;
    RowBytes all;
    constexpr unsigned longest = 300;
    for (unsigned size = 0; size <= longest; ++size) {
        const RowBytes part = runs_and_copies(size, 5, size);
        all.insert(all.end(), part.begin(), part.end());
        packed += stream.add(part, size == longest, workers);
    }
    EXPECT_TRUE(inflated(packed, all.size()) == all);
}

TEST(HuffmanCodes, AreCompleteAndWithinTheLimitForTheMostUnevenCounts) {
    std::vector<std::uint32_t> counts{1, 1};
    while (counts.size() < 30) counts.push_back(counts.back() + counts[counts.size() - 2]);
    for (const int most_bits : {7, 15}) {
        std::vector<HuffmanCode> codes(counts.size());
        make_huffman_codes(counts, most_bits, codes);
        int share = 0;
        for (const HuffmanCode code : codes) {
            ASSERT_TRUE(code.length >= 1 && code.length <= most_bits);
            share += 1 << (most_bits - code.length);
        }
        EXPECT_EQ(share, 1 << most_bits);
        EXPECT_LT(codes.back().length, codes.front().length);
    }
}

}  // namespace celmill::test

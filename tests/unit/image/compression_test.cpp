#include "celmill/image/compression.h"

#include <vector>

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(DeflateStream, PartsOfAnyLengthAndContentMakeOneStream) {
    Random random(1);
    Workers workers(2);
    DeflateStream stream;
    std::vector<std::uint8_t> all;
    Bytes packed;
    for (int length = 0; length <= 200; ++length) {
        // The last part is long, and changes its kind so often that libdeflate would split it into blocks.
        std::vector<std::uint8_t> part(length == 200 ? 600'000 : length * 3);
        for (int i = 0; i < count_of(part); ++i)
            part[i] = static_cast<std::uint8_t>(random.between(0, (1 << (length + i / 30'000) * 4 % 9) - 1));
        packed += stream.add(part, 2, length == 200, workers);
        all.insert(all.end(), part.begin(), part.end());
    }
    std::vector<std::uint8_t> unpacked(all.size());
    ASSERT_TRUE(decompress_exactly(Compression::zlib, packed, unpacked));
    EXPECT_TRUE(unpacked == all);
}

}  // namespace celmill::test

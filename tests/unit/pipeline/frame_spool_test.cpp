#include "celmill/pipeline/frame_spool.h"

#include <cstdint>
#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(FrameSpool, GivesBackEveryRowOfThreeColours) {
    constexpr int width = 6;
    constexpr int rows = 729;
    Image image({width, rows});
    for (int y = 0; y < rows; ++y) {
        for (int x = 0, digits = y; x < width; ++x, digits /= 3) image.at(x, y) = rgba(digits % 3, 0, 0, 0);
    }
    const Frame sheet = Frame::of(Image::copy_of(image));
    Workers workers(1);
    const FrameSpool spool(10'000);  // The narrow ones fit, and the rest go to the file.
    for (int w = 1; w <= width; ++w) {
        const Frame part = sheet.part({0, 0, w, rows});
        const Frames coded = spool.keep(Frames(std::vector{part}), workers);
        EXPECT_TRUE(same_pixels(coded.at(0).pixels, part.pixels)) << w;
    }
}

TEST(FrameSpool, KeepsTheSourceOnlyForFramesPastTheLimit) {
    Workers workers(1);
    for (const std::int64_t most_bytes : {1, 1000}) {
        const Frame first = Frame::of(drawn({"##o."}));
        const Frame second = Frame::of(drawn({".oo#"}));
        const Frames coded = FrameSpool().keep(Frames(std::vector{first, second}), workers, most_bytes);
        EXPECT_EQ(second.owner.use_count() > 1, most_bytes == 1);
        EXPECT_NE(coded.at(0).owner, first.owner);
        EXPECT_TRUE(same_pixels(coded.at(0).pixels, first.pixels));
        EXPECT_TRUE(same_pixels(coded.at(1).pixels, second.pixels));
    }
}

}  // namespace celmill::test

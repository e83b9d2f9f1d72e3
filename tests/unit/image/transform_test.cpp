#include "celmill/image/transform.h"

#include <gmock/gmock.h>

#include "tests/unit/pictures.h"

namespace celmill::test {

TEST(Resize, ClearPixelsDoNotDarkenTheirNeighbours) {
    EXPECT_EQ(resized(drawn({"#."}), {1, 1}).at(0, 0), rgba(255, 255, 255, 128));
}

TEST(Resize, PartOfAPixelCountsByItsArea) {
    EXPECT_EQ(resized(drawn({"#oo"}), {2, 1}).at(0, 0), rgba(170, 170, 170));
}

TEST(Resize, IsTheMeanOverAGridThatBothSizesDivide) {
    Random random(3);
    for (int run = 0; run < 200; ++run) {
        Image image({random.between(1, 12), random.between(1, 12)});
        for (Rgba& pixel : image.pixels())
            store(pixel, visible_bits(random.bits() | (random.between(0, run) > 0 ? rgb(0).bits() : 0)));
        const Image result = resized(image, {random.between(1, 12), random.between(1, 12)});
        const Point at{random.between(0, result.w() - 1), random.between(0, result.h() - 1)};
        std::array<int, 4> sums{};
        for (int y = at.y * image.h(); y < (at.y + 1) * image.h(); ++y) {
            for (int x = at.x * image.w(); x < (at.x + 1) * image.w(); ++x) {
                const Rgba p = image.at(x / result.w(), y / result.h());
                sums = {sums[0] + p.r * p.a, sums[1] + p.g * p.a, sums[2] + p.b * p.a, sums[3] + p.a};
            }
        }
        const auto mean = [&](int channel) { return divide_nearest(sums[channel], sums[3]); };
        EXPECT_EQ(result.view().at(at.x, at.y),
                  rgba(mean(0), mean(1), mean(2), divide_nearest(sums[3], image.w() * image.h())));
    }
}

TEST(Resize, TheTallestWhitePictureStaysWhite) {
    for (const int height : {32'767, 32'768})
        EXPECT_TRUE(is_all(resized(Image({5, height}, rgb(0xFFFFFF)), {2, 1}), rgb(0xFFFFFF)));
}

TEST(ClearColour, ClearsThatColourAtAnyAlpha) {
    Image image = drawn({"#o#"});
    image.at(2, 0).a = 9;
    clear_colour(image, rgb(0xFFFFFF));
    EXPECT_TRUE(same_pixels(image, drawn({".o."})));
}

TEST(Turn, GoesAnticlockwise) {
    EXPECT_TRUE(same_pixels(turned_left(drawn({"#o", ".."})), drawn({"o.", "#."})));
}

TEST(Premultiply, IsUndoneAsNearlyAsEightBitsAllow) {
    Image image({1, 1}, rgba(200, 100, 0, 128));
    premultiply(image);
    unpremultiply(image);
    EXPECT_EQ(image.at(0, 0), rgba(199, 100, 0, 128));
}

}  // namespace celmill::test

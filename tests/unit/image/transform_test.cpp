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

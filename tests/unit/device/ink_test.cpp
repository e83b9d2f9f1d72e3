#include "celmill/device/ink.h"

#include <gmock/gmock.h>

#include "tests/unit/device/sprites.h"

namespace celmill::test {

TEST(Ink, OneColourOnTransparencyIsASilhouette) {
    EXPECT_EQ(choose_ink(still_sprite(drawn({".oo."})), {}).ink, Ink::alpha);
    EXPECT_EQ(choose_ink(still_sprite(drawn({".o#."})), {}).ink, Ink::light);
    EXPECT_EQ(choose_ink(still_sprite(drawn({"oooo"})), {}).ink, Ink::light);
}

TEST(Ink, AnyFrameCanShowASecondColourOrAClearPixel) {
    const auto ink_with = [](int place, std::string_view odd) {
        std::vector frames(70, Frame::of(drawn({"oo"})));
        frames[place] = Frame::of(drawn({odd}));
        return choose_ink({.frames = Frames(frames)}, {}).ink;
    };
    for (int place = 0; place < 70; ++place) {
        EXPECT_EQ(ink_with(place, ".o"), Ink::alpha) << place;
        EXPECT_EQ(ink_with(place, ".#"), Ink::light) << place;
    }
}

TEST(Ink, AutomaticThresholdPartsTwoDarkGreys) {
    Image image({4, 1}, rgb(0x141414));
    image.at(1, 0) = rgb(0x3C3C3C);
    EXPECT_THAT(choose_ink(still_sprite(std::move(image)), {}).threshold,
                testing::AllOf(testing::Gt(0x14), testing::Le(0x3C)));
}

TEST(Ink, OnlyAnAutomaticChoiceReportsALitBackground) {
    const Sprite sprite = still_sprite(drawn({"###", "#o#", "###"}));
    EXPECT_TRUE(choose_ink(sprite, {}).lights_background);
    EXPECT_FALSE(choose_ink(sprite, {.ink = Ink::light}).lights_background);
}

}  // namespace celmill::test

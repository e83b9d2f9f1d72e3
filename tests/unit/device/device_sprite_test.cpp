#include "celmill/device/device_sprite.h"

#include <gmock/gmock.h>

#include "tests/unit/device/sprites.h"

namespace celmill::test {

TEST(Compression, KeepsThePlainBytesBesideTheSmallerOnes) {
    const Sprite sprite{.frames = Frames(std::vector(20, Frame::of(Image({32, 16}, rgb(0xFFFFFF)))))};
    const DeviceSprite plain = converted(sprite, {.mask = true});
    const DeviceSprite small = converted(sprite, {.mask = true, .compress = true});
    EXPECT_TRUE(small.compressed);
    EXPECT_LT(small.bytes(), plain.bytes() / 10);
    EXPECT_EQ(small.plain_data(), plain.data);
    EXPECT_EQ(small.plain_mask(), plain.mask);
    EXPECT_EQ(flash_bytes(sprite, plain) - flash_bytes(sprite, small), plain.bytes() - small.bytes());
}

TEST(Compression, IsSkippedWhereItGrowsTheBytesOrNoDriverReadsIt) {
    EXPECT_FALSE(converted(still_sprite(drawn({"#o"})), {.compress = true}).compressed);
    EXPECT_FALSE(
        converted(still_sprite(Image({64, 64})), {.layout = parse_choice<Layout>("gfx"), .compress = true}).compressed);
}

TEST(DeviceSprite, DataAndMaskTakeOnePassThatHoldsAFrameForEachThread) {
    for (const LayoutInfo& info : layouts()) {
        for (const Dither dither : {Dither::none, Dither::bayer, Dither::floyd, Dither::atkinson}) {
            CountedClip clip(140, {5, 3});
            converted(clip.sprite, {.ink = Ink::light,
                                    .threshold = 128,
                                    .dither = dither,
                                    .layout = parse_choice<Layout>(info.name),
                                    .outline = true,
                                    .mask = true,
                                    .compress = true});
            // A palette takes a pass to find the colours, and another if they must be reduced.
            EXPECT_LE(clip.made, info.index_packer != nullptr ? 3 * 140 : 140) << info.name << ' ' << name_of(dither);
            EXPECT_LE(clip.most_alive, 2) << info.name << ' ' << name_of(dither);
        }
    }
}

}  // namespace celmill::test

#include "celmill/device/layout.h"

#include <gmock/gmock.h>

#include "celmill/base/embedded.h"
#include "tests/unit/device/sprites.h"

namespace celmill::test {
namespace {

using testing::ElementsAre;

std::vector<std::uint8_t> byte_values(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

DeviceSprite in_layout(std::string_view name, Image image) {
    return converted(still_sprite(std::move(image)),
                     {.ink = Ink::light, .threshold = 128, .layout = parse_choice<Layout>(name), .mask = true});
}

std::vector<std::uint8_t> data_in(std::string_view name, Image image) {
    return byte_values(in_layout(name, std::move(image)).data);
}

}  // namespace

TEST(Ssd1306Layout, NinthRowStartsANewBand) {
    EXPECT_THAT(data_in("ssd1306", drawn({"#o", "o#", "oo", "oo", "oo", "oo", "oo", "oo", "#o"})),
                ElementsAre(0x01, 0x02, 0x01, 0x00));
}

TEST(RowLayouts, EachRowIsPaddedToWholeBytes) {
    EXPECT_THAT(data_in("gfx", drawn({"##oooooo#", "ooooooo#o"})), ElementsAre(0xC0, 0x80, 0x01, 0x00));
    EXPECT_THAT(data_in("xbm", drawn({"##oooooo#", "ooooooo#o"})), ElementsAre(0x03, 0x01, 0x80, 0x00));
}

TEST(GreyLayouts, DifferInTheNibbleOfTheLeftPixel) {
    Image image = drawn({"#o#"});
    image.at(1, 0) = rgb(0x555555);
    EXPECT_THAT(data_in("gray4", Image::copy_of(image)), ElementsAre(0xF5, 0xF0));
    EXPECT_THAT(data_in("gray4-lsb", Image::copy_of(image)), ElementsAre(0x5F, 0x0F));
}

TEST(ColourLayouts, ClearPixelsAreBlack) {
    Image image({2, 1}, rgb(0xFF0008));
    image.at(1, 0) = rgba(255, 255, 255, 127);
    EXPECT_THAT(data_in("rgb565", Image::copy_of(image)), ElementsAre(0x01, 0xF8, 0, 0));
    EXPECT_THAT(data_in("rgb565-be", Image::copy_of(image)), ElementsAre(0xF8, 0x01, 0, 0));
}

TEST(ArduboyLayout, DataStartsWithItsSizeAndTheMaskDoesNot) {
    const DeviceSprite device = in_layout("arduboy", drawn({"#o."}));
    EXPECT_THAT(byte_values(device.data), ElementsAre(3, 8, 1, 0, 0));
    EXPECT_THAT(byte_values(device.mask), ElementsAre(1, 1, 0));
}

TEST(ArduboyLayout, RefusesASizeThatAByteCannotHold) {
    EXPECT_EQ(rule_of([] { in_layout("arduboy", Image({255, 248})); }), "");
    EXPECT_EQ(rule_of([] { in_layout("arduboy", Image({256, 8})); }), "too-big");
    EXPECT_EQ(rule_of([] { in_layout("arduboy", Image({8, 249})); }), "too-big");
}

TEST(LvglLayout, AFrameStartsWithItsPalette) {
    EXPECT_THAT(data_in("lvgl", drawn({"#o#"})), ElementsAre(0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xA0));
}

TEST(Mask, HoldsBlackPixelsAndNoClearOnes) {
    for (const char* name : {"gfx", "lvgl", "gray4", "rgb565"})
        EXPECT_THAT(byte_values(in_layout(name, drawn({"#.o"})).mask), ElementsAre(0xA0)) << name;
    EXPECT_THAT(byte_values(in_layout("xbm", drawn({"#.o"})).mask), ElementsAre(0x05));
}

TEST(Layouts, EveryRowIsComplete) {
    for (const LayoutInfo& info : layouts()) {
        SCOPED_TRACE(info.name);
        EXPECT_THAT(std::string(embedded::celmill_h), testing::HasSubstr(std::string(info.constant)));
        EXPECT_TRUE(is_one_bit(mask_layout(parse_choice<Layout>(info.name))));
        EXPECT_NE(info.packer->pack_levels == nullptr, info.packer->pack_colours == nullptr);
        EXPECT_FALSE(info.call.plain.empty());
    }
}

TEST(Layouts, EveryOneBitLayoutReadsBackAsThePicture) {
    for (const LayoutInfo& info : layouts()) {
        if (!is_one_bit(parse_choice<Layout>(info.name))) continue;
        const DeviceSprite device = in_layout(info.name, drawn({"#o#", ".##"}));
        EXPECT_THAT(unpack_one_bit(device.one_bit_data(), {3, 2}, 0).levels, ElementsAre(1, 0, 1, 0, 1, 1))
            << info.name;
    }
}

}  // namespace celmill::test

#include <gmock/gmock.h>

#include "celmill/device/device_sprite.h"
#include "celmill/device/layout.h"
#include "tests/unit/device/sprites.h"

namespace celmill::test {

TEST(DeviceView, EveryLayoutGivesBackBlackAndWhiteArtWithItsMask) {
    Workers workers(2);
    Sprite sprite = still_sprite(drawn({"#o.#oo##.", ".##o.o#o#"}));
    sprite.frames = Frames({sprite.frames.at(0), Frame::of(drawn({"o#.oo###o", "#..o#o.##"}))});
    for (const LayoutInfo& info : layouts()) {
        if (info.masking == Masking::none) continue;
        const DeviceOptions options{.ink = Ink::light, .layout = parse_choice<Layout>(info.name), .mask = true};
        const Frames shown = device_view(sprite, options, {}, workers).frames;
        for (const int frame : {0, 1})
            EXPECT_TRUE(same_pixels(shown.at(frame).pixels, sprite.frames.at(frame).pixels)) << info.name;
    }
}

TEST(DeviceView, PartlyClearPixelsShowTheGroundWhereTheLayoutHasAlpha) {
    Workers workers(2);
    const Sprite sprite = still_sprite(Image({3, 1}, rgba(255, 0, 0, 51)));
    const auto shows = [&](std::string_view layout, Rgba colour) {
        const DeviceView view = device_view(sprite, {.layout = parse_choice<Layout>(layout)}, rgb(0x0000FF), workers);
        return is_all(view.frames.at(0).pixels, colour);
    };
    for (const char* name : {"lvgl-indexed", "lvgl-rgb565a8", "lvgl-argb8888"})
        EXPECT_TRUE(shows(name, rgba(51, 0, 204))) << name;
    EXPECT_TRUE(shows("lvgl-rgb565", rgba(49, 0, 0)));
}

TEST(DeviceView, UnlitPixelsAreUndrawnWithoutAMask) {
    Workers workers(2);
    const DeviceView view = device_view(still_sprite(drawn({"o#o", ".o."})), {}, {}, workers);
    EXPECT_TRUE(same_pixels(view.frames.at(0).pixels, drawn({".#.", "..."})));
}

TEST(DeviceView, SpritePastItsLayoutsLimitHasAPictureButNoSize) {
    Workers workers(2);
    const Sprite wide = still_sprite(Image({300, 8}, rgb(0xFFFFFF)));
    const DeviceView view =
        device_view(wide, {.ink = Ink::light, .layout = parse_choice<Layout>("arduboy")}, {}, workers);
    EXPECT_FALSE(view.flash_bytes);
    EXPECT_TRUE(is_all(view.frames.at(0).pixels, rgb(0xFFFFFF)));
}

}  // namespace celmill::test

#include "celmill/device/blank.h"

#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "celmill/image/image.h"

namespace celmill {
namespace {

bool has_opaque_pixel(const Frames& frames) {
    for (int index = 0; index < frames.count(); ++index) {
        if (!content_bounds(frames.at(index).pixels, 128).empty()) return true;
    }
    return false;
}

}  // namespace

Diagnostic blank_note(const Sprite& sprite, InkChoice ink, Layout layout) {
    const auto because = [&](std::string_view cause, std::string hint) {
        return sprite.about(note(Rule::blank_on_device,
                                 fmt::format("'{}' is blank on the device: {}", sprite.name, cause), std::move(hint)));
    };
    if (!has_opaque_pixel(sprite.frames))
        return because("no pixel has an alpha of 128 or more",
                       "make the art more opaque, or leave it out with --exclude");
    if (const LayoutInfo& info = layout_info(layout); info.is_colour()) {
        return because(
            "it is all black, as clear pixels are",
            fmt::format("{} keeps its shape", info.masking == Masking::none ? "--layout lvgl-rgb565a8" : "--mask"));
    }
    const bool is_dark = ink.ink == Ink::dark;
    return because(
        fmt::format("no pixel is {} enough to be lit", is_dark ? "dark" : "bright"),
        fmt::format("try --ink {}, --ink alpha or a {} --threshold; 'celmill preview --oled' shows the result",
                    is_dark ? "light" : "dark", is_dark ? "higher" : "lower"));
}

}  // namespace celmill

#include "celmill/export/device_notes.h"

#include <algorithm>

#include <fmt/format.h>

namespace celmill {
namespace {

bool has_opaque_pixel(const Frames& frames) {
    for (int index = 0; index < frames.count(); ++index) {
        if (!content_bounds(frames.at(index).pixels, 128).empty()) return true;
    }
    return false;
}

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

}  // namespace

void note_conversion(const Sprite& sprite, const DeviceSprite& device, const DeviceOptions& options,
                     Diagnostics& diagnostics) {
    if (device.ink.lights_background) diagnostics.push_back(lit_background_note(sprite));
    if (!device.palette.is_exact && !options.colors && options.palette.empty()) {
        diagnostics.push_back(sprite.about(note(
            Rule::rounded,
            fmt::format("'{}' has over 256 colours, and is reduced to {}", sprite.name, device.palette.colours.size()),
            "--colors 16 halves its bytes, and --dither smooths its shades")));
    }
    if (options.dither != Dither::none && !device.palette.colours.empty() && device.palette.is_exact) {
        diagnostics.push_back(note(Rule::ignored_setting,
                                   "--dither changes nothing in a sprite whose palette holds all its colours",
                                   "it smooths the shades that fewer --colors would lose"));
    }
    if (device.is_blank) diagnostics.push_back(blank_note(sprite, device.ink, options.layout));
}

Diagnostic compression_note(const std::map<std::string, CompressedSize>& sprites) {
    CompressedSize all;
    for (const auto& [name, size] : sprites) {
        all.flash_bytes += size.flash_bytes;
        all.saved_bytes += size.saved_bytes;
    }
    const std::string subject = sprites.size() == 1 ? fmt::format("'{}' takes", sprites.begin()->first)
                                                    : fmt::format("{} sprites take", sprites.size());
    const std::string effect =
        all.saved_bytes > 0 ? fmt::format("down from {}", all.flash_bytes + all.saved_bytes) : "the same as without it";
    return note(Rule::compressed,
                fmt::format("with --compress, {} {} bytes of flash, {}", subject, all.flash_bytes, effect));
}

}  // namespace celmill

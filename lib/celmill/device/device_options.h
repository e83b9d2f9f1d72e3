#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "celmill/base/choice.h"

namespace celmill {

/// Which pixels are lit. Clear ones never are.
enum class Ink : std::uint8_t { automatic, light, dark, alpha };

constexpr auto choice_names(Ink /*tag*/) {
    return std::to_array<std::string_view>({"auto", "light", "dark", "alpha"});
}

enum class Dither : std::uint8_t { none, bayer, floyd, atkinson };

constexpr auto choice_names(Dither /*tag*/) {
    return std::to_array<std::string_view>({"none", "bayer", "floyd", "atkinson"});
}

/// In the order of the runtime's CELMILL_LAYOUT_ constants.
enum class Layout : std::uint8_t { ssd1306, gfx, xbm, arduboy, lvgl, gray4, gray4_lsb, rgb565, rgb565_be };

constexpr auto choice_names(Layout /*tag*/) {
    return std::to_array<std::string_view>(
        {"ssd1306", "gfx", "xbm", "arduboy", "lvgl", "gray4", "gray4-lsb", "rgb565", "rgb565-be"});
}

constexpr bool is_one_bit(Layout layout) {
    return layout <= Layout::lvgl;
}

struct DeviceOptions {
    Ink ink = Ink::automatic;
    std::optional<int> threshold;  ///< the least brightness that counts as bright; none for automatic
    Dither dither = Dither::none;
    Layout layout = Layout::ssd1306;
    bool outline = false;
    bool mask = false;
    bool compress = false;
    std::string prefix;
};

}  // namespace celmill

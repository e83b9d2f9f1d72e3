#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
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

/// The number of a row in the table of layouts. Only the default needs a name in code; see `layout_info`.
enum class Layout : std::uint8_t { ssd1306 };

std::span<const std::string_view> choice_names(Layout tag);

bool is_one_bit(Layout layout);

struct DeviceOptions {
    Ink ink = Ink::automatic;
    std::optional<int> threshold;  ///< the least brightness that counts as bright; none for automatic
    Dither dither = Dither::none;
    Layout layout = Layout::ssd1306;
    bool outline = false;
    bool mask = false;
    bool compress = false;
    std::string prefix;

    bool operator==(const DeviceOptions&) const = default;
};

}  // namespace celmill

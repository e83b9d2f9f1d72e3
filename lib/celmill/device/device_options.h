#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/choice.h"
#include "celmill/image/image.h"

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

/// Whether lines are drawn between colours that would get the same level.
enum class Edges : std::uint8_t { automatic, on, off };

constexpr auto choice_names(Edges /*tag*/) {
    return std::to_array<std::string_view>({"auto", "on", "off"});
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
    std::optional<int> colors;       ///< the most that a sprite may have, counting the clear one
    std::vector<Rgba> palette;       ///< fixed colours; empty if each sprite chooses its own
    std::int64_t file_above = 2048;  ///< bytes of pixels that a MicroPython module holds itself
    Edges edges = Edges::automatic;
    bool outline = false;
    bool invert = false;
    bool mask = false;
    bool compress = false;
    std::string prefix;

    bool operator==(const DeviceOptions&) const = default;
};

}  // namespace celmill

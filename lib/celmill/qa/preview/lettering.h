#pragma once

#include <string_view>

#include "celmill/image/image.h"

namespace celmill {

/// The colours of the pictures that celmill letters.
namespace theme {
inline constexpr Rgba paper = rgb(0x1B1D26);
inline constexpr Rgba text = rgb(0xE8EAF2);
inline constexpr Rgba faint_text = rgb(0x9AA0B8);
inline constexpr Rgba alarm = rgb(0xFF6B5E);
}  // namespace theme

/// The room that one character takes, with the space after it and below it.
inline constexpr Size letter_pitch{8, 14};

int lettered_width(std::string_view text);

/// Writes in capitals. A character that the font lacks becomes a question mark.
void letter(Image& image, Point at, std::string_view text, Rgba colour);

}  // namespace celmill

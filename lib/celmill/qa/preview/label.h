#pragma once

#include <string_view>

#include "celmill/image/image.h"

namespace celmill {

/// The colours of labelled previews.
namespace theme {
inline constexpr Rgba background = rgb(0x1B1D26);
inline constexpr Rgba panel = rgb(0x282C3B);
inline constexpr Rgba title = rgb(0x9CD3FF);
inline constexpr Rgba text = rgb(0xE8EAF2);
inline constexpr Rgba faint_text = rgb(0xA9AFC6);
inline constexpr Rgba warning = rgb(0xFF6B5E);
}  // namespace theme

/// The room that one character takes, with the space after it and below it.
inline constexpr Size glyph_pitch{7, 14};

int label_width(std::string_view text);

/// The font has ASCII. Any other character becomes a question mark.
void draw_label(Image& image, Point at, std::string_view text, Rgba colour);

}  // namespace celmill

#pragma once

#include <string>
#include <vector>

#include "celmill/base/geometry.h"

namespace celmill {

/// Consecutive characters whose glyphs are consecutive frames.
struct GlyphRun {
    char32_t first = 0;
    int count = 0;
    int frame = 0;
};

/// What makes a sprite's frames the glyphs of a font.
struct Font {
    std::u32string characters;  ///< of its first frames. If one comes twice, the first has it
    std::vector<int> widths;    ///< how far each of those moves the pen; empty if that is always the frame's width
    int space = 0;              ///< the same for a space, or any character, that has no glyph
    Point offset;               ///< of a frame's corner from the pen, which is at the top of the line
    int line_height = 0;        ///< 0 for the height of a frame

    /// In the order of their characters.
    std::vector<GlyphRun> runs() const;

    bool operator==(const Font&) const = default;
};

}  // namespace celmill

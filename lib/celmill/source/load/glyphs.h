#pragma once

#include "celmill/source/read_options.h"

namespace celmill {

/// Makes the cut frames a font's glyphs: clears an opaque sheet's paper, and leaves out the blank cells after the last
/// character. Throws an `Error` if there are fewer cells than characters.
void choose_glyphs(Sprite& sprite, const ReadOptions& options, Diagnostics& diagnostics);

/// Gives the sprite its font, once the frames have their last size. It moves proportional glyphs to their left edges.
void measure_glyphs(Sprite& sprite, const ReadOptions& options, Workers& workers);

}  // namespace celmill

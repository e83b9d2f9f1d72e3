#pragma once

#include "celmill/plan/sprite_plan.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Makes the cut frames a font's glyphs: clears an opaque picture's paper, and leaves out the frames of no character.
/// Returns the font, in the pixels of those frames. Throws an `Error` if it is not known which character each one is.
Font choose_glyphs(Sprite& sprite, const SpritePlan& plan, Diagnostics& diagnostics);

/// Gives the sprite its font, once the frames that were of the size `drawn` have their last size. It moves proportional
/// glyphs to their left edges.
void measure_glyphs(Sprite& sprite, Font font, Size drawn, const ReadOptions& options, Workers& workers);

}  // namespace celmill

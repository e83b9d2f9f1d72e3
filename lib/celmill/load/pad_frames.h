#pragma once

#include "celmill/load/cut.h"

namespace celmill {

/// Gives the sprite its frames. Those of unequal size are brought to the largest, by the anchor, with a warning.
void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace celmill

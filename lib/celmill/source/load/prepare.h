#pragma once

#include "celmill/source/load/animate.h"
#include "celmill/source/load/cut.h"

namespace celmill {

/// Gives the sprite its frames. Those of unequal size are brought to the largest, by the anchor, with a warning.
void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics);

/// Applies `scale` and then `fit` to the frames, the pivot and the boxes.
void scale_frames(Sprite& sprite, const ReadOptions& options);

/// Adds the mirror images after the sprite's own frames, with their pivots and boxes mirrored too.
void add_flipped_frames(Sprite& sprite, std::vector<FlippedFrame> flips, const ReadOptions& options);

}  // namespace celmill

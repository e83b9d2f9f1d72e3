#pragma once

#include "celmill/source/read_options.h"

namespace celmill {

/// Brings frames of unequal size to the largest, by the anchor, with a warning.
void pad_frames(Sprite& sprite, const ReadOptions& options, Diagnostics& diagnostics);

/// Applies `scale` and then `fit` to the frames, the pivot and the boxes.
void scale_frames(Sprite& sprite, const ReadOptions& options);

}  // namespace celmill

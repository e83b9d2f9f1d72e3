#pragma once

#include "celmill/source/draft.h"

namespace celmill {

/// Brings frames of unequal size to the largest, by the anchor, with a warning.
void pad_frames(Draft& draft, const ReadOptions& options, Diagnostics& diagnostics);

/// Applies `scale` and then `fit` to the frames, the pivot and the boxes.
void scale_frames(Draft& draft, const ReadOptions& options);

}  // namespace celmill

#pragma once

#include "celmill/load/animate.h"

namespace celmill {

/// Crops, scales, adds `flips`, turns, mirrors, and applies the canvas and the background, in that order. The pivot and
/// the boxes follow, those of the settings too.
void reshape(Sprite& sprite, const std::vector<FlippedFrame>& flips, const ReadOptions& options, Workers& workers);

}  // namespace celmill

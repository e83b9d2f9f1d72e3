#pragma once

#include <vector>

#include "celmill/qa/diff/sprite_diff.h"

namespace celmill {

/// Pairs animations by name. Of the rest, two that play the same frames are one, renamed.
std::vector<AnimationPair> pair_animations(const SpritePair& sprites, const FrameMatch& match);

/// What changed in them, apart from what the frames' own changes explain. Animations that changed alike share a change.
std::vector<Change> animation_changes(std::span<const AnimationPair> pairs, const FrameMatch& match);

/// "0-3,7,5".
std::string ranges_text(std::span<const int> frames);

}  // namespace celmill

#pragma once

#include "celmill/load/cut.h"
#include "celmill/plan/sprite_plan.h"

/// Makes one sprite of frames, or of other sprites, that may differ in size.
namespace celmill {

/// Gives the sprite its frames. Those of unequal size are brought to the largest, by the anchor, with a warning.
void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics);

/// Gives `sprite` the frames of the parts, at one scale and padded to one size, with their pivots and boxes. With a
/// name in `animations` for each part, returns their animations under those names.
ArtMetadata join_parts(Sprite& sprite, std::vector<Sprite> parts, std::span<const std::string> animations,
                       const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace celmill

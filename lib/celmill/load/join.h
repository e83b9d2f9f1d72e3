#pragma once

#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Gives `sprite` the frames of the parts, padded to one size by the anchor, with their pivots and boxes. With a name
/// in `animations` for each part, it returns their animations under those names.
ArtMetadata join_parts(Sprite& sprite, std::vector<Sprite> parts, std::span<const std::string> animations,
                       const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace celmill

#pragma once

#include "celmill/atlas/atlas.h"
#include "celmill/base/json_fwd.h"

namespace celmill {

/// A sprite's object in the atlas JSON.
Json sprite_json(const Sprite& sprite, std::span<const Placement> placements);

}  // namespace celmill

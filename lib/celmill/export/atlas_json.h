#pragma once

#include "celmill/atlas/atlas.h"
#include "celmill/base/json_fwd.h"

namespace celmill {

/// A sprite's object in the atlas JSON.
Json sprite_json(const Sprite& sprite, std::span<const Placement> placements);

/// Adds the sprite's "pivot" and "boxes" to `json`, if it has any.
void add_geometry(Json& json, const Sprite& sprite);

Json rect_json(Rect rect);
Json size_json(Size size);

}  // namespace celmill

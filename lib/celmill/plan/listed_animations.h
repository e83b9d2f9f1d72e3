#pragma once

#include "celmill/plan/region_sprites.h"

namespace celmill {

/// Carries out what `description` says of its regions by name. A list of the frames of one sprite becomes an animation
/// of it. Any other list becomes a sprite in `folder`, in place of those that it uses up and that no section names.
void add_listed_animations(std::vector<RegionSprite>& sprites, const Description& description,
                           const std::string& folder, const PlanContext& context, Diagnostics& diagnostics);

}  // namespace celmill

#pragma once

#include "celmill/import/description/description.h"

/// An atlas may speak of its regions by name, even of those in a linked file. What it says is a `DescribedSprite` whose
/// frames are references: with a name, it is an animation of them; with none, it gives their sprite its boxes.
namespace celmill {

inline Region reference_to(std::string region_name) {
    return {.name = std::move(region_name), .page = -1};
}

inline bool is_reference(const Region& region) {
    return region.page < 0;
}

inline bool refers_to_regions(const DescribedSprite& sprite) {
    return !sprite.frames.empty() && is_reference(sprite.frames[0]);
}

}  // namespace celmill

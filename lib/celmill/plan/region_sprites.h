#pragma once

#include "celmill/plan/plan.h"

namespace celmill {

/// A sprite that is made of an atlas's regions. Its name is whole.
struct RegionSprite {
    DescribedSprite sprite;
    Diagnostics diagnostics;  ///< of its numbering
};

/// A name from inside a file as a path that goes only downwards.
std::string downward_name(std::string_view stated);

/// Groups `regions` as if they were files in `folder`. `text` is the file that lists them.
std::vector<RegionSprite> group_regions(std::span<const Region> regions, const std::string& folder, const ArtFile& text,
                                        const PlanContext& context);

}  // namespace celmill

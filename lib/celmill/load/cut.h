#pragma once

#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Frames as the art has them, which may differ in size.
struct UnevenFrames {
    std::vector<Size> sizes;
    Frames::Reader read;
    bool sizes_may_differ = false;  ///< so padding them needs no warning
    std::vector<std::pair<std::string, Frames::Reader>> companions;
};

/// The frames that the plan's cut gives. `origin` gets the place of each, and the grid.
/// Throws an `Error` if a grid does not fit its sheet.
UnevenFrames cut_frames(const SpritePlan& plan, Origin& origin, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

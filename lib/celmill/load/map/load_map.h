#pragma once

#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// The sprite of a plan with a `MapCut`. Its frames are the tiles that are seen, each picture once.
Sprite load_map(const SpritePlan& plan, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

#pragma once

#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Carries out the plan. A small sprite's frames are held, and a long clip's are decoded as they are asked for.
/// Throws an `Error` if the art is damaged, or is not as the plan says.
Sprite load_sprite(SpritePlan plan, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

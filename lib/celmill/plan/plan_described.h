#pragma once

#include "celmill/plan/plan.h"

namespace celmill {

/// Plans the sprites of an atlas, a tileset or a pixel-string file.
void plan_described(const Source& source, const PlanContext& context, Plans& plans);

}  // namespace celmill

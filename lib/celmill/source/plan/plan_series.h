#pragma once

#include "celmill/source/plan/plan.h"

namespace celmill {

/// Plans a run of numbered pictures: as the frames of one sprite, or as a sprite each if they are no series.
void plan_numbered_pictures(Source& source, const PlanContext& context, Plans& plans);

}  // namespace celmill

#pragma once

#include "celmill/plan/plan.h"

namespace celmill {

/// Plans a run of numbered pictures: as the frames of one sprite, or as a sprite each if they are no series.
void plan_numbered_pictures(Source& source, const PlanContext& context, Plans& plans);

/// Whether the pictures of a run are single frames, with no doubt that each may be a sheet.
bool are_surely_no_sheets(Source run, const PlanContext& context);

}  // namespace celmill

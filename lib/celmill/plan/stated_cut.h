#pragma once

#include "celmill/plan/picture_probe.h"

namespace celmill {

/// Carries a cut that the settings state into the plan, for its picture number `page`. Called for the pictures of a
/// series in turn, it adds the frames of each. Throws an `Error` if the cut does not fit the picture.
void plan_stated_cut(const StatedCut& cut, PictureProbe& probe, int page, SpritePlan& plan);

}  // namespace celmill

#pragma once

#include "celmill/plan/plan.h"

namespace celmill {

/// Carries out those regroupings of `sources` that the settings and the pictures support.
/// Returns the names of the others' series that the project file has a section for.
std::vector<std::string> choose_grouping(std::vector<Source>& sources, const PlanContext& context);

}  // namespace celmill

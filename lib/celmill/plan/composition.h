#pragma once

#include "celmill/config/project.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Turns the plans into those of the final sprites, sorted by name, and relabels the diagnostics. In order: named
/// "rects" split a sheet, "from" and `--join` gather sprites, and "rename" names any of them.
void compose(const Project& project, Plans& plans);

}  // namespace celmill

#pragma once

#include "celmill/config/project.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Notes of the settings that change nothing in a build, for any of the sprites that have them. Each is named once.
Diagnostics ignored_settings(const Project& project, std::span<const SpritePlan> sprites);

/// Writers note a setting for each sprite in which they ignore it. This keeps the first of each such note.
void drop_repeated_ignored_settings(Diagnostics& diagnostics);

}  // namespace celmill

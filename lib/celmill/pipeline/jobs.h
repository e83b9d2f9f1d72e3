#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/config/settings.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Sprites that some formats write together: one, those of an atlas, or all.
struct JobPlan {
    std::string name;
    std::vector<int> sprites;  ///< indexes of their plans
    std::vector<const Format*> formats;
};

/// Jobs that share sprites, so that each sprite is loaded once, and freed when its batch is done.
using Batch = std::vector<JobPlan>;

/// Which sprites one call of the format gets under these settings.
Scope scope_under(const Format& format, const Settings& settings);

std::vector<Batch> plan_jobs(std::span<const SpritePlan> sprites, std::span<const Format* const> formats,
                             const Settings& settings);

}  // namespace celmill

#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/config/project.h"
#include "celmill/plan/probe_cache.h"
#include "celmill/plan/sprite_plan.h"

/// From a project to a plan for each sprite, in one pass: list, classify, group, resolve, cut, compose.
namespace celmill {

/// Lists the project's art, and adds it to `inputs`.
std::vector<ArtFolder> list_art(const Project& project, Inputs& inputs, Workers& workers, Diagnostics& diagnostics);

/// Plans the sprites of `selection`, sorted by name. Reports names that clash, and sections of the project file that
/// match nothing.
std::vector<SpritePlan> plan_art(const Project& project, std::vector<ArtFolder> folders, const Selection& selection,
                                 Inputs& inputs, ProbeCache& cache, Workers& workers, Diagnostics& diagnostics);

struct PlannedArt {
    Inputs inputs;
    std::vector<SpritePlan> sprites;
    Diagnostics diagnostics;
};

/// Lists and plans what the project asks for. With `by_content`, files are known by their bytes, so that projects which
/// share that cache probe a picture that they both have only once.
PlannedArt plan_art(const Project& project, Workers& workers, ProbeCache* by_content = nullptr);

/// The error for a selection that has none of the sprites that there are.
Diagnostic nothing_selected(const Selection& selection, std::span<const std::string> names);

/// Whether the selection has the sprite's name, and one of its files.
bool is_selected(const SpritePlan& plan, const Selection& selection);

}  // namespace celmill

#pragma once

#include <atomic>
#include <functional>

#include "celmill/config/project.h"
#include "celmill/plan/observations.h"
#include "celmill/plan/source.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// What planning works with. All of it is borrowed, and any thread may use it.
struct PlanContext {
    const FileSystem& files;
    Workers& workers;
    Observations& observations;

    /// The settings for the sprite of that name.
    std::function<ReadOptions(const std::string& name)> options_for;

    /// Whether a sprite of that name is asked for. Pictures that can make no such sprite are not opened.
    std::function<bool(const std::string& name)> is_wanted = [](const std::string& /*name*/) { return true; };

    // Plans hand on what planning has read until these run out. Loading reads the rest again.
    mutable std::atomic<std::int64_t> room_for_files = std::int64_t{16} << 20;
    mutable std::atomic<std::int64_t> room_for_pixels = std::int64_t{64} << 20;
};

struct Plans {
    std::vector<SpritePlan> sprites;       ///< sorted by name
    std::vector<std::string> other_names;  ///< of runs, and of sprites that were not wanted
    Diagnostics diagnostics;
};

/// Decides what sprites the sources make: their names, files and cuts. One that cannot be planned is left out, with
/// an error.
Plans plan_sprites(std::vector<Source> sources, const PlanContext& context);

/// Calls `plan` for each index on the workers, and adds what they give to `plans`, in order.
void plan_each(int count, Workers& workers, Plans& plans, const std::function<void(int, Plans&)>& plan);

/// Lists the project's art, and adds it to `inputs`.
std::vector<ArtFolder> list_art(const Project& project, Inputs& inputs, Workers& workers, Diagnostics& diagnostics);

/// Plans the sprites of `selection`, sorted by name. Reports names that clash, and sections of the project file that
/// match nothing.
std::vector<SpritePlan> plan_art(const Project& project, std::vector<ArtFolder> folders, const Selection& selection,
                                 Inputs& inputs, Observations& observations, Workers& workers,
                                 Diagnostics& diagnostics);

struct PlannedArt {
    Inputs inputs;
    std::vector<SpritePlan> sprites;
    Diagnostics diagnostics;
};

/// Lists and plans what the project asks for.
PlannedArt plan_art(const Project& project, Workers& workers);

/// The error for a selection that has none of the sprites that there are.
Diagnostic nothing_selected(const Selection& selection, std::span<const std::string> names);

/// Whether the selection has the sprite's name, and one of its files.
bool is_selected(const SpritePlan& plan, const Selection& selection);

}  // namespace celmill

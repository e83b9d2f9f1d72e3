#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/pipeline/art.h"
#include "celmill/qa/check.h"
#include "celmill/qa/diff/sprite_diff.h"
#include "celmill/qa/export_slips.h"
#include "celmill/qa/preview/preview.h"

/// Runs QA over a whole project: its check and baseline, its previews, and its differences from another.
namespace celmill {

/// The baseline to read, or the one to write, or neither.
struct BaselinePaths {
    Path read;
    Path write;
};

/// The diagnostics of loading and of every rule, by sprite, less those a baseline accepts. Throws an `Error` if a
/// baseline cannot be read or written.
CheckReport check_project(const Project& project, Workers& workers, const BaselinePaths& baselines = {});

/// Loads a sprite only to compare others with it. The summary has just its name if that fails.
SpriteSummary summarise_plan(SpritePlan plan, Workers& workers);

/// Gives the siblings of the sprite of that name.
using SiblingSource = std::function<std::vector<SpriteSummary>(const std::string& name)>;

/// The sprites, each with all that `check_project` would find in it. `on_load` gets each as it is loaded, from any
/// thread and before it has its findings, and may free its pixels.
std::vector<PreviewItem> load_preview_items(const Project& project, PlannedArt& art, Workers& workers,
                                            bool with_findings, const SiblingSource& siblings = {},
                                            const std::function<void(PreviewItem&)>& on_load = {});

struct Comparison {
    Diff diff;  ///< empty if `diagnostics` has a failure
    Diagnostics diagnostics;
    std::array<Inputs, 2> inputs;
};

/// Loads only the sprites whose files or plans differ, and holds the pixels of a few at a time.
Comparison compare_projects(const Project& before, const Project& after, Workers& workers);

}  // namespace celmill

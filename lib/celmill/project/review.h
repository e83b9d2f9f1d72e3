#pragma once

#include <string>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/project/art.h"
#include "celmill/qa/check_report.h"
#include "celmill/qa/preview/preview.h"

namespace celmill {

/// Runs QA over a whole project.

/// What reading the art and every rule found, sprite by sprite.
CheckReport check_project(const Project& project, Workers& workers);

/// The sprites, each with all that `check_project` would find in it.
std::vector<PreviewItem> load_preview_items(const Project& project, PlannedArt& art, Workers& workers,
                                            bool with_findings);

}  // namespace celmill

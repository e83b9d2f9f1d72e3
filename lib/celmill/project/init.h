#pragma once

#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/project/project.h"

namespace celmill {

/// A project file for `path` that states the project's flags, and all that reading the art had to guess.
Json initial_project_file(const Project& project, const Path& path, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

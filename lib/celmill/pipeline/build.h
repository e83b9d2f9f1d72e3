#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "celmill/base/workers.h"
#include "celmill/config/project.h"

namespace celmill {

struct BuildResult {
    Inputs inputs;
    Diagnostics diagnostics;
    bool succeeded = false;  ///< if not, nothing was changed
    int sprites = 0;
    std::int64_t frames = 0;
    int cut_from_pixels = 0;  ///< the sheets whose cell only detection gave
    int files = 0;
    int written = 0;
    int removed = 0;
};

/// Called from any thread, with the number of batches of jobs that are done, and their total.
using Progress = std::function<void(int done, int total)>;

/// Brings the output folder up to date, or with `--verify` only says whether it is.
BuildResult build(const Project& project, const Progress& progress = {}, const StepListener& steps = {});

/// Writes a PNG for each frame.
BuildResult slice(const Project& project, const Progress& progress = {}, const StepListener& steps = {});

}  // namespace celmill

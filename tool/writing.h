#pragma once

#include "celmill/pipeline/build.h"
#include "tool/command.h"

namespace celmill::tool {

/// Runs `build` or `slice` with a progress line, and prints its diagnostics and one line of totals.
BuildResult write_folder(const Project& project,
                         BuildResult (*write)(const Project&, const Progress&, const StepListener&));

inline Exit exit_for(const BuildResult& result) {
    return result.succeeded ? Exit::fine : Exit::failed;
}

}  // namespace celmill::tool

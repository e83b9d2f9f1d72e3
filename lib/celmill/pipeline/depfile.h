#pragma once

#include <span>
#include <vector>

#include "celmill/config/project.h"
#include "celmill/pipeline/build_state.h"

/// `--depfile`: a rule in Make's syntax, which Ninja and CMake read too. Without that setting, nothing is written.
namespace celmill {

struct DepfileRule {
    Path target;
    bool for_make = false;      ///< Make itself reads it, so it may ask whether a file is there
    bool runs_again = false;    ///< the target is out of date, whatever its time
    std::vector<Path> outputs;  ///< under Make, the rule runs when one is missing
};

/// Keeps the depfile out of the listing of the art, unless someone else's file is in its place.
void hide_depfile(const Project& project, Inputs& inputs);

/// Writes a rule that runs whatever the time of its target, in case the outputs never get into place.
DepfileRule begin_depfile(const Project& project, const Inputs& inputs, std::span<const CacheEntry> entries,
                          Diagnostics& diagnostics);

/// Writes the final rule, and touches its target.
void finish_depfile(const Project& project, const Inputs& inputs, DepfileRule rule, Diagnostics& diagnostics);

}  // namespace celmill

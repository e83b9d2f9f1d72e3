#pragma once

#include <array>

#include "celmill/config/project.h"
#include "celmill/qa/diff/sprite_diff.h"

namespace celmill {

struct Comparison {
    Diff diff;  ///< empty if `diagnostics` has a failure
    Diagnostics diagnostics;
    std::array<Inputs, 2> inputs;
};

/// Loads only the sprites whose files or plans differ, and holds the pixels of a few at a time.
Comparison compare_projects(const Project& before, const Project& after, Workers& workers);

}  // namespace celmill

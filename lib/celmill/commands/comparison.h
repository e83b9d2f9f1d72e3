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

/// Reads both sides without keeping their pixels, and then loads again only the sprites that differ.
Comparison compare_projects(const Project& before, const Project& after, Workers& workers);

}  // namespace celmill

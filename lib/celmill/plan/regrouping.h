#pragma once

#include "celmill/plan/name_patterns.h"
#include "celmill/plan/source.h"

namespace celmill {

/// Another way to read the files of some sources, whose last numbers may not be frame numbers.
struct Regrouping {
    std::vector<Source> sources;        ///< these take the place of all that point to it
    std::vector<std::string> replaced;  ///< every name that those may give a sprite
    std::optional<Evidence> of_series;  ///< empty if it takes Playdate tables and 9-patches out of their runs
};

using Regroupings = std::vector<std::shared_ptr<Regrouping>>;

/// Finds them among the sources of one folder, by names alone, and points each source to the one that would replace it.
Regroupings propose_regroupings(std::span<Source> sources, const ClassifiedFolder& folder, const FileSystem& files);

/// Renames what the regroupings make, so that no name clashes whichever of them are chosen.
void avoid_taken_names(const Regroupings& regroupings, std::span<const Source> sources);

}  // namespace celmill

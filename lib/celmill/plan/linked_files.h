#pragma once

#include <functional>

#include "celmill/plan/classify_files.h"

namespace celmill {

/// Makes one description of the files of an atlas that link to each other, in the order of their paths. Each of its
/// pages says which file described it. A linked file that is in none of `folders` is read with `read`, and is an input
/// even if it is missing.
void join_linked_files(std::span<ClassifiedFolder> folders, Inputs& inputs, Diagnostics& diagnostics,
                       const std::function<std::optional<DescriptionFile>(ArtFile)>& read);

}  // namespace celmill

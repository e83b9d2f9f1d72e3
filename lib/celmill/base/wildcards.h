#pragma once

#include <string>
#include <vector>

#include "celmill/base/file_system.h"

namespace celmill {

/// The paths that `*` and `?` in an argument stand for, in order, for shells that leave that to the program.
/// They match within one name, in any case, and nothing hidden. An argument that exists, or matches nothing, stays.
std::vector<std::string> expand_wildcards(const FileSystem& files, const std::string& argument);

}  // namespace celmill

#pragma once

#include <string>

#include "celmill/project/art.h"

namespace celmill {

/// A rule in Make's syntax, which Ninja and CMake read too: `target` depends on every file and folder of the art.
/// A folder's time changes when a file is added or removed.
std::string depfile_text(const std::string& target, const Project& project, const Art& art);

}  // namespace celmill

#pragma once

#include <string>

#include "celmill/base/inputs.h"

namespace celmill {

/// A rule in Make's syntax, which Ninja and CMake read too: `target` depends on every input. A folder's time changes
/// when a file is added or removed, so it stands for those that are not there yet.
std::string depfile_text(const Path& target, const Inputs& inputs);

/// Whether the path is free, or holds a depfile that celmill wrote.
bool may_hold_depfile(const FileSystem& files, const Path& path);

}  // namespace celmill

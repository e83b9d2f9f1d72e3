#pragma once

#include <span>
#include <string>

#include "celmill/project/building/build.h"
#include "tool/command.h"

namespace celmill::tool {

/// Runs `build` or `slice` with a progress line, and prints its diagnostics and one line of totals.
Exit write_folder(const Project& project, BuildResult (*write)(const Project&, const Progress&));

/// Writes the one file that `-o` names. Throws an `Error` if it is among `inputs`.
void write_preview(const std::string& path, ByteView bytes, std::span<const std::string> inputs);

}  // namespace celmill::tool

#pragma once

#include "celmill/config/project.h"

namespace celmill {

/// A note if the build puts a C file in an Arduino sketch, in a folder that Arduino does not compile.
Diagnostics uncompiled_in_sketch(const Project& project);

}  // namespace celmill

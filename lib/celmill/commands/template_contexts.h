#pragma once

#include <string>

#include "celmill/config/project.h"

namespace celmill {

/// What a template would see of each of the project's atlases and variants, as one JSON text after another.
std::string template_contexts(const Project& project, Diagnostics& diagnostics);

}  // namespace celmill

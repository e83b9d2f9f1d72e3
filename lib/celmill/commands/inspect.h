#pragma once

#include <string>

#include "celmill/base/json_fwd.h"
#include "celmill/config/project.h"
#include "celmill/config/settings.h"

/// Shows what celmill reads from the art, and what a template is given.
namespace celmill {

/// What celmill sees in a sprite's art, and why.
std::string inspection_text(const Sprite& sprite, const Settings& settings);

/// The sprite's entry in the atlas JSON, with how it was read.
Json inspection_json(const Sprite& sprite, const Settings& settings);

/// What a template would see of each of the project's atlases and variants, as one JSON text after another.
std::string template_contexts(const Project& project, Diagnostics& diagnostics);

}  // namespace celmill

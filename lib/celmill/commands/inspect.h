#pragma once

#include <string>

#include "celmill/base/json_fwd.h"
#include "celmill/config/settings.h"

namespace celmill {

/// What celmill sees in a sprite's art, and why.
std::string inspection_text(const Sprite& sprite, const Settings& settings);

/// The sprite's entry in the atlas JSON, with how it was read.
Json inspection_json(const Sprite& sprite, const Settings& settings);

}  // namespace celmill

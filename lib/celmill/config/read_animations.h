#pragma once

#include "celmill/config/key_reader.h"
#include "celmill/config/section.h"

namespace celmill {

/// Reads an object of animations by name: a section's "animations", or one of the "animation_sets".
std::vector<AnimationEdit> read_animations(const Json& json, KeyReader& reader);

}  // namespace celmill

#pragma once

#include <string_view>
#include <vector>

#include "celmill/sprite/animation.h"

namespace celmill {

/// Whether `text` is the meta.txt of a Flipper Zero animation.
bool is_flipper_meta(std::string_view text);

/// `default` for its passive frames, and `active` for the ones that a button press plays, if it has any.
std::vector<Animation> parse_flipper_meta(std::string_view text);

}  // namespace celmill

#pragma once

#include "celmill/qa/diff/sprite_diff.h"

namespace celmill {

/// What changed in a font's characters and widths, or in a map's layers and objects. The pair has both sides.
std::vector<Change> table_changes(const SpritePair& pair);

}  // namespace celmill

#pragma once

#include <optional>

#include "celmill/qa/rules/checked_sprite.h"

namespace celmill {

/// The length at which the art of a sheet's first row, or first column, repeats far better than at its cell's, if there
/// is one that divides it. It tells a wrong cell where the figures leave no gaps to tell by.
std::optional<int> better_pitch(const CheckedSprite& checked, bool across);

}  // namespace celmill

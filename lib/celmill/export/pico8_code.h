#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// PICO-8's sprites are squares of this many pixels.
inline constexpr int pico8_tile = 8;

struct Pico8Sprite {
    const Sprite* sprite = nullptr;
    std::vector<int> numbers;  ///< of each frame in the cart's sheet
};

/// A cart's Lua: `sprite_clear`, the table `sprites`, `sprite_at` and `sprite_draw`. The table is packed in strings,
/// since a cart may have 8,192 tokens, and a string is one. Throws an `Error` if an animation is too long to time.
std::string pico8_code(std::span<const Pico8Sprite> sprites, int clear_colour);

}  // namespace celmill

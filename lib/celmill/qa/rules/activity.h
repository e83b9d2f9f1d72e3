#pragma once

#include <cstdint>

#include "celmill/sprite/sprite.h"

namespace celmill {

/// What an animation shows. A figure that idles or walks stays in its place and in sight; in an action it may lunge,
/// recoil or vanish.
enum class Activity : std::uint8_t { unknown, steady, action };

/// From the words of the animation's name, or of the sprite's if it has none of its own. "run_shoot" is a run.
/// What plays once is an action unless its name says otherwise.
Activity activity_of(const Sprite& sprite, const Animation& animation);

/// Whether those words say that the figure attacks, or is hit.
bool is_attack_or_hit(const Sprite& sprite, const Animation& animation);

}  // namespace celmill

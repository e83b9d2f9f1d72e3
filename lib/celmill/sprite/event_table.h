#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/sprite/sprite.h"

/// Events as the device holds them.
namespace celmill {

/// The name of each id of the sprite's events. Id 0 is no event and has an empty name; the rest are sorted.
/// Empty if the sprite has no events. Throws an `Error` if the ids do not fit 16 bits.
std::vector<std::string> event_names(const Sprite& sprite);

/// The events of one cycle, in the order that they pass.
struct EventTable {
    std::vector<int> steps;
    std::vector<int> ids;
};

/// `names` are the `event_names` of the animation's sprite.
EventTable event_table(const Animation& animation, std::span<const std::string> names);

}  // namespace celmill

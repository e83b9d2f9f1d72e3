#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/qa/scene_script.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

struct Drawn {
    int id = 0;
    const Sprite* sprite = nullptr;
    const Animation* animation = nullptr;
    int frame = 0;
    Rect rect;
    Point at;
    int layer = 0;
};

struct PassedEvent {
    int id = 0;
    std::string name;
};

/// What is on the screen after a `tick`, back to front.
struct Tick {
    std::int64_t ms = 0;
    std::vector<Drawn> draw;
    std::vector<PassedEvent> events;  ///< since the tick before: by id, hidden ones too, and then in order
};

/// Runs the script on the runtime's own pool. The ticks point into `sprites`.
/// A line that cannot be carried out, or an `expect` that does not hold, is an error in `diagnostics`.
std::vector<Tick> run_scene(const SceneScript& script, std::span<const Sprite> sprites, Diagnostics& diagnostics);

std::string scene_text(std::span<const Tick> ticks);
Json scene_json(std::span<const Tick> ticks);

}  // namespace celmill

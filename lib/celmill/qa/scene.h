#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

enum class Verb : std::uint8_t { art, spawn, play, move, hide, show, remove, tick, expect };

/// One line of a scene script. Each verb fills the fields that it has.
struct SceneLine {
    int number = 0;
    Verb verb = Verb::tick;
    int id = 0;
    std::string name;  ///< a path, or a sprite
    std::string animation;
    Point at;
    int layer = 0;
    int amount = 0;  ///< milliseconds, or the frame that is expected
};

struct SceneScript {
    std::string path;
    std::vector<SceneLine> lines;

    /// "scene.txt:12".
    std::string place_of(int line) const { return path + ":" + std::to_string(line); }
};

/// Reports every bad line, and leaves it out. It stops at the line that passes a limit.
SceneScript parse_scene(std::string path, std::string_view text, Diagnostics& diagnostics);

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
    std::vector<PassedEvent> events;  ///< since the last tick, of hidden ids too; sorted by id, then by time
};

/// Runs the script on the runtime's own pool. The ticks point into `sprites`.
/// A line that cannot be carried out, or an `expect` that does not hold, is an error in `diagnostics`.
std::vector<Tick> run_scene(const SceneScript& script, std::span<const Sprite> sprites, Diagnostics& diagnostics);

void scene_text(std::span<const Tick> ticks, const ByteSink& sink);
void scene_json(std::span<const Tick> ticks, const ByteSink& sink);

}  // namespace celmill

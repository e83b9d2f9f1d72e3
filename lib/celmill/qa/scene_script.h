#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"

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

/// Reports every bad line, and leaves it out.
SceneScript parse_scene(std::string path, std::string_view text, Diagnostics& diagnostics);

}  // namespace celmill

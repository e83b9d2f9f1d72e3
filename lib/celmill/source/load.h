#pragma once

#include <functional>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/source/source.h"

namespace celmill {

/// What loading one source works with, and what it finds out on the way.
struct Loading {
    /// The settings for the sprite of that name.
    std::function<ReadOptions(const std::string& name)> options_for;
    Workers* workers = nullptr;

    Diagnostics diagnostics;
    bool asked_neighbours = false;  ///< the result depends on the pixels of the neighbourhood's sheets
};

struct Loaded {
    std::vector<Sprite> sprites;
    bool apart = false;  ///< its numbered pictures are no series: load what `take_apart` gives instead
};

/// Reads the source's sprites. Faults become diagnostics; a sprite that cannot be read is left out.
Loaded load(const Source& source, Loading& loading);

}  // namespace celmill

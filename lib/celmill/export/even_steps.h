#pragma once

#include <vector>

#include "celmill/export/job.h"

namespace celmill {

/// One cycle for a format whose frames all last the same: ping-pong and holds become repeats.
struct EvenSteps {
    std::vector<int> frames;
    std::vector<Event> events;  ///< each with its place in `frames` for an entry
    double fps = 0;
};

/// As many steps as an engine's list of frames can fairly have.
inline constexpr int most_even_steps = 4'096;

/// Exact if that takes at most `most_steps`, or no repeats at all. Otherwise the holds are rounded, keeping the
/// length of the cycle, with a warning that names `format`.
EvenSteps even_steps(const Sprite& sprite, const Animation& animation, int most_steps, std::string_view format,
                     Diagnostics& diagnostics);

}  // namespace celmill

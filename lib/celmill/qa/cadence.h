#pragma once

#include <cstdint>
#include <vector>

#include "celmill/qa/qa_options.h"
#include "celmill/sprite/animation.h"

namespace celmill {

/// One entry's time on the screen.
struct Turn {
    int entry = 0;  ///< its place in the animation's cycle
    int frame = 0;
    std::int64_t step = 0;
    std::int64_t first_refresh = 0;
    std::int64_t refreshes = 0;  ///< 0 if it is skipped
};

/// How a screen shows an animation: the turns of its entries, until the pattern repeats or the animation ends.
class Cadence {
public:
    Cadence(const Animation& animation, const Refresh& refresh);

    const std::vector<Turn>& turns() const { return turns_; }
    std::int64_t refreshes() const { return turns_.back().first_refresh + turns_.back().refreshes; }

    /// The turn that any refresh shows. Its step counts on through the repeats.
    Turn at(std::int64_t refresh) const;

    /// The entries that are shown in a second.
    double effective_fps() const;
    std::vector<int> never_shown() const;

private:
    std::vector<Turn> turns_;
    std::int64_t steps_ = 0;
    int hz_;
    bool repeats_;
};

/// How long the entry lasts, as the artist timed it.
inline double seconds_of(Entry entry, Rate rate) {
    return entry.hold / rate.fps();
}

}  // namespace celmill

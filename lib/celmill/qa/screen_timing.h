#pragma once

#include <cstdint>
#include <vector>

#include "celmill/qa/qa_options.h"
#include "celmill/sprite/animation.h"

namespace celmill {

/// One entry's time on the screen.
struct ScreenEntry {
    int entry = 0;  ///< its place in the animation's cycle
    int frame = 0;
    std::int64_t step = 0;
    std::int64_t first_refresh = 0;
    std::int64_t refreshes = 0;  ///< 0 if it is skipped
};

/// How a screen shows an animation: the refreshes that each entry gets, until the pattern repeats or the animation
/// ends.
class ScreenTiming {
public:
    ScreenTiming(const Animation& animation, const Refresh& refresh);

    const std::vector<ScreenEntry>& entries() const { return entries_; }
    std::int64_t refreshes() const { return entries_.back().first_refresh + entries_.back().refreshes; }

    /// The entry that any refresh shows. Its step counts on through the repeats.
    ScreenEntry at(std::int64_t refresh) const;

    /// The entries that are shown in a second.
    double effective_fps() const;
    std::vector<int> never_shown() const;

private:
    std::vector<ScreenEntry> entries_;
    std::int64_t steps_ = 0;
    int hz_;
    bool repeats_;
};

/// How long the entry lasts, as the artist timed it.
inline double seconds_of(Entry entry, Rate rate) {
    return entry.hold / rate.fps();
}

}  // namespace celmill

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "celmill/qa/qa_options.h"
#include "celmill/sprite/animation.h"
#include "celmill/sprite/playback.h"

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

/// What shows at one moment.
struct Sample {
    std::int64_t ms = 0;
    std::int64_t step = 0;
    int frame = 0;
};

/// A frame, from one whole millisecond up to another.
struct FrameSpan {
    int frame = 0;
    std::int64_t from_ms = 0;
    std::int64_t to_ms = 0;
};

/// An animation through time: with ideal timing, or at a screen's refresh rate if the options ask for one.
class Timeline {
public:
    Timeline(const Animation& animation, const QaOptions& options);

    Sample at(std::uint32_t ms) const;

    /// One for each entry of a cycle. On a screen, one for each refresh until the pattern repeats.
    std::vector<Sample> samples() const;

    /// What shows in one cycle. On a screen, until the pattern repeats.
    std::vector<FrameSpan> spans() const;

    /// The milliseconds that each entry shows, 0 if it is skipped, for whole cycles until they repeat exactly. Gives at
    /// most `most` entries, unless one cycle has more.
    std::vector<std::int64_t> entry_lengths(int most) const;

    /// The place in the cycle of the entry that the sample shows.
    int place_of(const Sample& sample) const;

    /// When the entry at that place starts, counting on through the cycles. If it is skipped, when the next shows.
    std::int64_t start_of(int place) const;

    const std::optional<ScreenTiming>& screen_timing() const { return screen_timing_; }

private:
    int pattern_length() const;
    Sample at_refresh(std::int64_t refresh) const;

    std::vector<Entry> cycle_;
    std::vector<std::int64_t> first_steps_;  ///< of each entry of the cycle
    Playback playback_;
    Refresh refresh_;
    std::optional<ScreenTiming> screen_timing_;
};

/// One cycle with ideal timing.
inline std::vector<FrameSpan> ideal_spans(const Animation& animation) {
    return Timeline(animation, {}).spans();
}

}  // namespace celmill

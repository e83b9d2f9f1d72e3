#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "celmill/qa/screen_timing.h"
#include "celmill/sprite/playback.h"

namespace celmill {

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

    /// The milliseconds that each entry shows, 0 if it is skipped, for whole cycles until they repeat exactly. It stops
    /// short of `most` entries if it can.
    std::vector<std::int64_t> entry_lengths(int most) const;

    /// The place in the cycle of the entry that the sample shows.
    int place_of(const Sample& sample) const;

    /// When the entry at that place starts in the first cycle. On a screen that skips it, when the next one shows.
    std::int64_t start_of(int place) const;

    const std::optional<ScreenTiming>& screen_timing() const { return screen_timing_; }

private:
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

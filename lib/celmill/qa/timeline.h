#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "celmill/qa/cadence.h"
#include "celmill/sprite/playback.h"

namespace celmill {

/// What shows at one moment.
struct Sample {
    std::int64_t ms = 0;
    std::int64_t step = 0;
    int frame = 0;
};

/// A frame, from one whole millisecond up to another.
struct Stretch {
    int frame = 0;
    std::int64_t from_ms = 0;
    std::int64_t to_ms = 0;
};

/// An animation through time: its own, or a screen's if the options ask for one.
class Timeline {
public:
    Timeline(const Animation& animation, const QaOptions& options);

    Sample at(std::uint32_t ms) const;

    /// One for each entry of a cycle. On a screen, one for each refresh until the pattern repeats.
    std::vector<Sample> samples() const;

    /// What shows in one cycle. On a screen, until the pattern repeats.
    std::vector<Stretch> stretches() const;

    const std::optional<Cadence>& cadence() const { return cadence_; }

private:
    Sample at_refresh(std::int64_t refresh) const;

    std::vector<Entry> cycle_;
    Playback playback_;
    Refresh refresh_;
    std::optional<Cadence> cadence_;
};

/// One cycle in the art's own time.
inline std::vector<Stretch> own_stretches(const Animation& animation) {
    return Timeline(animation, {}).stretches();
}

}  // namespace celmill

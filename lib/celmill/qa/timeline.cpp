#include "celmill/qa/timeline.h"

#include <algorithm>

namespace celmill {

Timeline::Timeline(const Animation& animation, const QaOptions& options)
    : cycle_(animation.cycle()), playback_(animation), refresh_(options.refresh) {
    if (options.on_screen) cadence_.emplace(animation, refresh_);
}

Sample Timeline::at_refresh(std::int64_t refresh) const {
    const auto ms = static_cast<std::uint32_t>(refresh * 1000 / refresh_.hz);
    if (!cadence_ || refresh_.player == Player::exact) return {ms, playback_.step_at(ms), playback_.frame_at(ms)};
    const Turn turn = cadence_->at(refresh);
    const std::int64_t steps_into_turn = (refresh - turn.first_refresh) * cycle_[turn.entry].hold / turn.refreshes;
    return {ms, turn.step + steps_into_turn, turn.frame};
}

Sample Timeline::at(std::uint32_t ms) const {
    if (!cadence_) return {ms, playback_.step_at(ms), playback_.frame_at(ms)};
    // The last refresh that began in that millisecond or before it.
    Sample sample = at_refresh(((ms + std::int64_t{1}) * refresh_.hz - 1) / 1000);
    sample.ms = ms;
    return sample;
}

std::vector<Sample> Timeline::samples() const {
    constexpr std::int64_t most_refreshes = 100'000;
    std::vector<Sample> samples;
    if (cadence_) {
        for (std::int64_t refresh = 0; refresh < std::min(cadence_->refreshes(), most_refreshes); ++refresh)
            samples.push_back(at_refresh(refresh));
    } else {
        for (const Stretch& stretch : stretches()) samples.push_back(at(static_cast<std::uint32_t>(stretch.from_ms)));
    }
    return samples;
}

std::vector<Stretch> Timeline::stretches() const {
    std::vector<Stretch> stretches;
    if (cadence_) {
        for (const Turn& turn : cadence_->turns()) {
            if (turn.refreshes == 0) continue;
            stretches.push_back({turn.frame, turn.first_refresh * 1000 / refresh_.hz,
                                 (turn.first_refresh + turn.refreshes) * 1000 / refresh_.hz});
        }
        return stretches;
    }
    std::int64_t step = 0;
    for (const Entry entry : cycle_) {
        stretches.push_back({entry.frame, playback_.start_of(step), playback_.start_of(step + entry.hold)});
        step += entry.hold;
    }
    return stretches;
}

}  // namespace celmill

#include "celmill/qa/timeline.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "celmill/sprite/playback.h"

namespace celmill {
namespace {

constexpr std::int64_t most_entries = 100'000;

/// The cycles until one starts on both a refresh and a whole millisecond, as the first does.
std::int64_t cycles_in_pattern(const Animation& animation, std::span<const Entry> cycle, int hz) {
    if (animation.mode == Mode::once) return 1;
    // Both fall together `beats` times a second.
    const std::int64_t beats = std::gcd(hz, 1000);
    const std::int64_t num = animation.rate.num();
    const std::int64_t cycles = num / std::gcd(num, total_steps(cycle) * animation.rate.den() * beats);
    const std::int64_t most_seconds = 1'000'000;
    const std::int64_t seconds = divide_up(total_steps(cycle) * animation.rate.den(), num);
    return std::max<std::int64_t>(1, std::min({cycles, most_entries / std::ssize(cycle), most_seconds / seconds}));
}

std::int64_t counted_refreshes(Entry entry, Rate rate, int shortest_hold, const Refresh& refresh) {
    const std::int64_t exact = std::int64_t{entry.hold} * rate.den() * refresh.hz;
    if (refresh.player == Player::countdown) return divide_up<std::int64_t>(exact, rate.num());
    if (refresh.stagger)
        return divide_nearest<std::int64_t>(std::int64_t{entry.hold} * *refresh.stagger, shortest_hold);
    return std::max<std::int64_t>(1, divide_nearest<std::int64_t>(exact, rate.num()));
}

}  // namespace

ScreenTiming::ScreenTiming(const Animation& animation, const Refresh& refresh)
    : hz_(refresh.hz), repeats_(animation.mode != Mode::once) {
    const std::vector<Entry> cycle = animation.cycle();
    const Playback playback(animation);
    const bool is_exact = refresh.player == Player::exact;
    const int shortest_hold = std::ranges::min(animation.holds());
    std::int64_t start = 0;
    for (std::int64_t left = is_exact ? cycles_in_pattern(animation, cycle, hz_) : 1; left > 0; --left) {
        for (int i = 0; i < count_of(cycle); ++i) {
            const std::int64_t end =
                is_exact ? divide_up<std::int64_t>(playback.start_of(steps_ + cycle[i].hold) * hz_, 1000)
                         : start + counted_refreshes(cycle[i], animation.rate, shortest_hold, refresh);
            entries_.push_back({i, cycle[i].frame, steps_, start, end - start});
            steps_ += cycle[i].hold;
            start = end;
        }
    }
    // The last entry stays, so it is never skipped.
    if (!repeats_) entries_.back().refreshes = std::max<std::int64_t>(1, entries_.back().refreshes);
}

ScreenEntry ScreenTiming::at(std::int64_t refresh) const {
    const std::int64_t repeat = repeats_ ? refresh / refreshes() : 0;
    ScreenEntry shown =
        *std::prev(std::ranges::upper_bound(entries_, refresh - repeat * refreshes(), {}, &ScreenEntry::first_refresh));
    shown.step += repeat * steps_;
    shown.first_refresh += repeat * refreshes();
    return shown;
}

double ScreenTiming::effective_fps() const {
    const auto visible = std::ranges::count_if(entries_, [](const ScreenEntry& shown) { return shown.refreshes > 0; });
    return static_cast<double>(visible) * hz_ / static_cast<double>(refreshes());
}

std::vector<int> ScreenTiming::never_shown() const {
    std::set<int> frames;
    for (const ScreenEntry& shown : entries_) frames.insert(shown.frame);
    for (const ScreenEntry& shown : entries_) {
        if (shown.refreshes > 0) frames.erase(shown.frame);
    }
    return {frames.begin(), frames.end()};
}

Timeline::Timeline(const Animation& animation, const QaOptions& options)
    : cycle_(animation.cycle()), playback_(animation), refresh_(options.refresh) {
    if (options.on_screen) screen_timing_.emplace(animation, refresh_);
    std::int64_t step = 0;
    for (const Entry entry : cycle_) first_steps_.push_back(std::exchange(step, step + entry.hold));
}

int Timeline::place_of(const Sample& sample) const {
    const celmill_anim& anim = playback_.anim();
    const std::int64_t step = anim.mode == CELMILL_ONCE ? sample.step : sample.step % anim.cycle_steps;
    return static_cast<int>(std::ranges::upper_bound(first_steps_, step) - first_steps_.begin()) - 1;
}

int Timeline::pattern_length() const {
    return screen_timing_ ? count_of(screen_timing_->entries()) : count_of(cycle_);
}

std::int64_t Timeline::start_of(int place) const {
    const std::int64_t repeat = place / pattern_length();
    place %= pattern_length();
    if (!screen_timing_) return playback_.start_of(repeat * playback_.anim().cycle_steps + first_steps_[place]);
    return (repeat * screen_timing_->refreshes() + screen_timing_->entries()[place].first_refresh) * 1000 / refresh_.hz;
}

Sample Timeline::at_refresh(std::int64_t refresh) const {
    const auto ms = static_cast<std::uint32_t>(refresh * 1000 / refresh_.hz);
    if (!screen_timing_ || refresh_.player == Player::exact) return {ms, playback_.step_at(ms), playback_.frame_at(ms)};
    const ScreenEntry shown = screen_timing_->at(refresh);
    const std::int64_t steps_into_entry = (refresh - shown.first_refresh) * cycle_[shown.entry].hold / shown.refreshes;
    return {ms, shown.step + steps_into_entry, shown.frame};
}

Sample Timeline::at(std::uint32_t ms) const {
    if (!screen_timing_) return {ms, playback_.step_at(ms), playback_.frame_at(ms)};
    // The last refresh that began in that millisecond or before it.
    Sample sample = at_refresh(((ms + std::int64_t{1}) * refresh_.hz - 1) / 1000);
    sample.ms = ms;
    return sample;
}

std::vector<Sample> Timeline::samples() const {
    constexpr std::int64_t most_refreshes = 100'000;
    std::vector<Sample> samples;
    if (screen_timing_) {
        for (std::int64_t refresh = 0; refresh < std::min(screen_timing_->refreshes(), most_refreshes); ++refresh)
            samples.push_back(at_refresh(refresh));
    } else {
        for (const FrameSpan& span : spans()) samples.push_back(at(static_cast<std::uint32_t>(span.from_ms)));
    }
    return samples;
}

std::vector<FrameSpan> Timeline::spans() const {
    std::vector<FrameSpan> spans;
    for (int place = 0; place < pattern_length(); ++place) {
        if (screen_timing_ && screen_timing_->entries()[place].refreshes == 0) continue;
        spans.push_back({cycle_[place % cycle_.size()].frame, start_of(place), start_of(place + 1)});
    }
    return spans;
}

std::vector<std::int64_t> Timeline::entry_lengths(int most) const {
    const celmill_anim& anim = playback_.anim();
    const std::int64_t steps = anim.cycle_steps;
    // The pattern lasts a fraction of milliseconds, whose denominator says how soon it ends on a whole one.
    const std::int64_t num = screen_timing_ ? screen_timing_->refreshes() * 1000 : steps * anim.rate_ms;
    const std::int64_t den = screen_timing_ ? std::int64_t{refresh_.hz} : std::int64_t{anim.rate_steps};
    const std::int64_t repeats = anim.mode == CELMILL_ONCE ? 1 : den / std::gcd(num, den);
    const std::int64_t most_places = std::max(1, most / count_of(cycle_)) * std::ssize(cycle_);
    std::vector<std::int64_t> lengths(std::min(repeats * pattern_length(), most_places));
    for (int place = 0; place < count_of(lengths); ++place) lengths[place] = start_of(place + 1) - start_of(place);
    return lengths;
}

}  // namespace celmill

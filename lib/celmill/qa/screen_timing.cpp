#include "celmill/qa/screen_timing.h"

#include <algorithm>
#include <numeric>
#include <set>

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

}  // namespace celmill

#include "celmill/sprite/animation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "celmill/base/limits.h"

namespace celmill {
namespace {

// These keep the runtime's 32-bit arithmetic exact, and every duration in an int of milliseconds.
constexpr std::int64_t largest_denominator = 1'000'000;
constexpr std::int64_t most_steps = std::int64_t{1} << 29;
constexpr std::int64_t longest_seconds = 1'000'000;

constexpr std::string_view rate_hint = "give frames per second, such as 12, 7.5 or 30000/1001";

std::optional<Animation> exactly_timed(std::span<const int> frames, std::span<const Delay> delays) {
    std::int64_t ticks_per_second = 1;
    for (const Delay delay : delays) {
        ticks_per_second = std::lcm(ticks_per_second, delay.den / std::gcd(delay.num, delay.den));
        if (ticks_per_second > largest_denominator) return std::nullopt;
    }
    const auto ticks = [&](Delay delay) { return delay.num * ticks_per_second / delay.den; };
    std::int64_t step = 0;
    for (const Delay delay : delays) step = std::gcd(step, ticks(delay));
    if (ticks_per_second > step * limits::fps) return std::nullopt;

    Animation animation{.rate = Rate(ticks_per_second, step)};
    for (std::size_t i = 0; i < frames.size(); ++i) {
        // A longer hold than an entry can store becomes several entries.
        for (std::int64_t left = ticks(delays[i]) / step; left > 0; left -= longest_hold) {
            animation.entries.push_back({frames[i], static_cast<int>(std::min<std::int64_t>(left, longest_hold))});
        }
        limits::check_frames("the animation", count_of(animation.entries));
    }
    return animation;
}

/// Rounds the running total, not each entry, so errors do not add up. `bias` is added before each inner division.
std::vector<int> lengths_in(int units_per_second, int bias, std::span<const Entry> entries, Rate rate) {
    std::vector<int> lengths;
    std::int64_t steps = 0;
    std::int64_t start = 0;
    for (const Entry& entry : entries) {
        steps += entry.hold;
        const std::int64_t end =
            (steps * rate.den() * units_per_second + (&entry == &entries.back() ? rate.num() / 2 : bias)) / rate.num();
        lengths.push_back(static_cast<int>(std::max<std::int64_t>(1, end - start)));
        start = end;
    }
    return lengths;
}

void validate_events(const Animation& animation, std::string_view what) {
    constexpr std::size_t longest_name = 255;
    if (count_of(animation.events) > limits::frames)
        fail(Rule::limit, fmt::format("{} is over the limit of {} events", what, limits::frames), "split it");
    for (const auto& [entry, name] : animation.events) {
        if (name.empty() || name.size() > longest_name) {
            fail(Rule::bad_frame, fmt::format("{} has an event whose name has {} bytes", what, name.size()),
                 fmt::format("give it a name of 1 to {} bytes, such as \"step\"", longest_name));
        }
        if (entry < 0 || entry >= count_of(animation.entries)) {
            fail(Rule::bad_frame, fmt::format("{} has no entry {} for the event '{}'", what, entry, name),
                 fmt::format("use entries 0 to {}: places in the animation, not frames of the sprite",
                             count_of(animation.entries) - 1));
        }
    }
}

}  // namespace

Rate::Rate(std::int64_t num, std::int64_t den) : is_stated_(true) {
    if (num <= 0 || den <= 0) fail(Rule::bad_rate, "the rate must be above 0 fps", std::string(rate_hint));
    const std::int64_t divisor = std::gcd(num, den);
    num /= divisor;
    den /= divisor;
    if (den > largest_denominator) fail(Rule::bad_rate, "the rate has more than 6 decimals", std::string(rate_hint));
    if (num > den * limits::fps) {
        fail(Rule::limit, fmt::format("the rate is over the limit of {} fps", limits::fps),
             "give frames per second, not a time");
    }
    num_ = static_cast<int>(num);
    den_ = static_cast<int>(den);
}

Rate Rate::parse(std::string_view text) {
    const std::size_t mark = std::min(text.find_first_of("./"), text.size());
    const std::string_view before = trim(text.substr(0, mark));
    const std::string_view after = trim(text.substr(std::min(mark + 1, text.size())));
    std::optional<std::int64_t> num = parse_integer(before);
    std::optional<std::int64_t> den = 1;
    if (text.substr(mark).starts_with('/')) {
        den = parse_integer(after);
    } else if (!after.empty()) {
        const std::string_view decimals = after.substr(0, 6);
        num = after.find_first_not_of("0123456789") == std::string_view::npos
                  ? parse_integer(std::string(before).append(decimals))
                  : std::nullopt;
        den = parse_integer("1" + std::string(decimals.size(), '0'));
    }
    if (!num || !den) fail(Rule::bad_rate, fmt::format("'{}' is not a rate", text), std::string(rate_hint));
    return Rate(*num, *den);
}

std::vector<int> Animation::frames() const {
    std::vector<int> frames(entries.size());
    std::ranges::transform(entries, frames.begin(), &Entry::frame);
    return frames;
}

std::vector<int> Animation::holds() const {
    std::vector<int> holds(entries.size());
    std::ranges::transform(entries, holds.begin(), &Entry::hold);
    return holds;
}

bool Animation::has_holds() const {
    return total_steps(entries) != count_of(entries);
}

std::vector<Entry> Animation::cycle() const {
    std::vector<Entry> shown = entries;
    if (mode == Mode::pingpong && entries.size() > 2)
        shown.insert(shown.end(), entries.rbegin() + 1, entries.rend() - 1);
    return shown;
}

std::vector<Event> Animation::cycle_events() const {
    std::vector<Event> passed = events;
    if (mode != Mode::pingpong) return passed;
    const int last = count_of(entries) - 1;
    for (const Event& event : events) {
        if (event.entry > 0 && event.entry < last) passed.push_back({2 * last - event.entry, event.name});
    }
    std::ranges::stable_sort(passed, {}, &Event::entry);
    return passed;
}

std::vector<std::string> event_names_at(std::span<const Event> events, int entry) {
    std::vector<std::string> names;
    for (const Event& event : std::ranges::equal_range(events, entry, {}, &Event::entry)) names.push_back(event.name);
    return names;
}

std::vector<Entry> entries_of(std::span<const int> frames) {
    std::vector<Entry> entries(frames.size());
    std::ranges::transform(frames, entries.begin(), [](int frame) { return Entry{frame}; });
    return entries;
}

std::vector<int> frame_range(int first, int last) {
    std::vector<int> frames(std::abs(last - first) + 1);
    std::iota(frames.begin(), frames.end(), std::min(first, last));
    if (last < first) std::ranges::reverse(frames);
    return frames;
}

std::vector<int> parse_frames(std::string_view text) {
    std::vector<int> frames;
    for (const std::string_view piece : split(text, ',')) {
        const std::vector<std::string_view> ends = split(piece, '-');
        const auto first = parse_integer(trim(ends.front()));
        const auto last = parse_integer(trim(ends.back()));
        if (ends.size() > 2 || !first || !last) {
            fail(Rule::bad_setting, fmt::format("'{}' is not a list of frames", text),
                 "write 8,9,10 or 8-10; frames count from 0");
        }
        if (std::max(*first, *last) >= limits::frames) {
            fail(Rule::limit,
                 fmt::format("frame {} is over the limit of {} frames in a sprite", std::max(*first, *last),
                             limits::frames),
                 "frames count from 0");
        }
        const std::vector<int> range = frame_range(static_cast<int>(*first), static_cast<int>(*last));
        frames.insert(frames.end(), range.begin(), range.end());
        limits::check_frames("the list", count_of(frames));
    }
    return frames;
}

Animation timed_animation(std::span<const int> frames, std::span<const Delay> delays) {
    if (std::optional<Animation> exact = exactly_timed(frames, delays)) return std::move(*exact);
    std::vector<Delay> rounded;
    double seconds = 0;
    std::int64_t used_ms = 0;
    for (const Delay delay : delays) {
        seconds += static_cast<double>(delay.num) / static_cast<double>(delay.den);
        rounded.push_back({std::max<std::int64_t>(1, std::llround(seconds * 1000) - used_ms), 1000});
        used_ms += rounded.back().num;
    }
    return timed_animation(frames, rounded);
}

bool stop_after(Animation& animation, int passes) {
    if (passes == 0) return true;
    if (passes > 1 && std::int64_t{passes} * count_of(animation.entries) > most_repeated_entries) return false;
    std::vector<Entry> pass = animation.entries;
    const bool turns = animation.mode == Mode::pingpong && pass.size() > 1;
    for (int i = 1; i < passes; ++i) {
        if (turns) std::ranges::reverse(pass);
        animation.entries.insert(animation.entries.end(), pass.begin() + (turns ? 1 : 0), pass.end());
    }
    animation.mode = Mode::once;
    return true;
}

std::int64_t total_steps(std::span<const Entry> entries) {
    return std::accumulate(entries.begin(), entries.end(), std::int64_t{0},
                           [](std::int64_t sum, Entry entry) { return sum + entry.hold; });
}

double asked_fps(const Animation& animation) {
    const std::vector<Entry> cycle = animation.cycle();
    return animation.rate.fps() * count_of(cycle) / static_cast<double>(total_steps(cycle));
}

std::vector<int> durations(std::span<const Entry> entries, Rate rate) {
    return lengths_in(1000, rate.num() - 1, entries, rate);
}

std::vector<int> hundredths(std::span<const Entry> entries, Rate rate) {
    return lengths_in(100, 0, entries, rate);
}

std::vector<int> unrolled(std::span<const Entry> entries) {
    std::vector<int> frames;
    for (const Entry entry : entries) frames.insert(frames.end(), entry.hold, entry.frame);
    return frames;
}

void validate(const Animation& animation, int frame_count) {
    const std::string what = fmt::format("animation '{}'", animation.name);
    if (animation.entries.empty()) fail(Rule::bad_frame, what + " has no frames", "list at least one");
    limits::check_frames(what, count_of(animation.entries));
    for (const Entry entry : animation.entries) {
        if (entry.frame < 0 || entry.frame >= frame_count) {
            fail(Rule::bad_frame,
                 fmt::format("{} plays frame {}, but the sprite has {}", what, entry.frame,
                             plural(frame_count, "frame")),
                 fmt::format("use frames 0 to {}; if there should be more, check the cell with 'celmill inspect'",
                             frame_count - 1));
        }
    }
    validate_events(animation, what);
    const std::int64_t steps = total_steps(animation.entries);
    if (steps > most_steps || steps * animation.rate.den() > longest_seconds * animation.rate.num()) {
        fail(Rule::limit,
             fmt::format("{} is over the limit of {} seconds or {} steps", what, longest_seconds, most_steps),
             "raise its rate, or shorten its holds");
    }
}

}  // namespace celmill

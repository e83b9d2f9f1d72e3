// Rules about which pictures an animation plays.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// An effect may start from nothing, or fade to it. A figure that is gone all at once is a fault.
bool is_meant_blank(const CheckedSprite& checked, std::span<const int> frames, int at, Mode mode, Activity activity) {
    const auto area = [&](int frame) { return checked.figure(frame).area; };
    const auto is_drawn = [&](int frame) { return area(frame) > 0; };
    const auto before = std::find_if(frames.rend() - at, frames.rend(), is_drawn);
    const auto after = std::find_if(frames.begin() + at, frames.end(), is_drawn);
    if (before != frames.rend() && after != frames.end()) return false;
    // One frame on and one off is a blink.
    const int least_drawn = activity == Activity::steady ? 1 : 2;
    if (mode == Mode::once || activity == Activity::action || std::ranges::count_if(frames, is_drawn) < least_drawn)
        return true;
    return 2 * area(after != frames.end() ? *after : *before) < area(std::ranges::max(frames, {}, area));
}

/// Where each run of empty frames starts.
std::vector<int> gaps_in(const CheckedSprite& checked, std::span<const int> frames) {
    std::vector<int> gaps;
    for (int i = 0; i < count_of(frames); ++i) {
        if (checked.figure(frames[i]).area == 0 && (i == 0 || checked.figure(frames[i - 1]).area > 0))
            gaps.push_back(i);
    }
    return gaps;
}

int count_pictures(const CheckedSprite& checked, std::span<const int> frames) {
    std::set<std::uint64_t> pictures;
    for (const int frame : frames) pictures.insert(checked.figure(frame).digest);
    return count_of(pictures);
}

/// The places of a run of frames that copy the one before the run.
struct Repeat {
    int first = 0;
    int last = 0;
};

std::vector<Repeat> repeats_in(const CheckedSprite& checked, std::span<const int> frames) {
    std::vector<Repeat> repeats;
    for (int i = 1; i < count_of(frames); ++i) {
        // A frame that is listed twice is repeated on purpose.
        if (frames[i] == frames[i - 1] || checked.figure(frames[i]).area == 0 ||
            !checked.same_picture(frames[i], frames[i - 1]))
            continue;
        const int first = i;
        while (i + 1 < count_of(frames) && checked.same_picture(frames[i + 1], frames[i])) ++i;
        repeats.push_back({first, i});
    }
    return repeats;
}

/// Cells that are empty in the same column of several rows part a sheet's animations.
bool is_empty_column(const CheckedSprite& checked, std::span<const std::vector<int>> rows, int at) {
    constexpr int least_rows = 3;
    const auto is_empty = [&](const std::vector<int>& row) {
        return at < count_of(row) && checked.figure(row[at]).area == 0;
    };
    return std::ranges::count_if(rows, is_empty) >= least_rows;
}

}  // namespace

void find_blank_frames(CheckedSprite& checked, const Animation& animation) {
    const Activity activity = activity_of(checked.sprite, animation);
    const std::vector<std::vector<int>> rows = checked.sequences(animation);
    for (const std::vector<int>& frames : rows) {
        const std::vector<int> gaps = gaps_in(checked, frames);
        // One picture that goes off and on again and again is a cursor, or a hurt hero.
        const bool may_be_style =
            activity != Activity::steady && gaps.size() > 1 && count_pictures(checked, frames) == 2;
        for (const int at : gaps) {
            if (is_meant_blank(checked, frames, at, animation.mode, activity) || is_empty_column(checked, rows, at))
                continue;
            checked.report_picture(animation, frames[at], may_be_style ? Severity::note : Severity::warning,
                                   fmt::format("frame {} is empty, so {} blinks", checked.number_of(frames[at]),
                                               checked.name_of(animation)),
                                   "draw it, or leave it out of the animation");
        }
    }
}

void find_repeated_frames(CheckedSprite& checked, const Animation& animation) {
    for (const std::vector<int>& frames : checked.sequences(animation)) {
        const std::vector<Repeat> repeats = repeats_in(checked, frames);
        // With several repeats, the artist has timed the poses by copying them.
        if (repeats.size() != 1) continue;
        const auto [first, last] = repeats[0];
        // An attack or a hit often holds its key pose.
        const bool is_sure = first == last && !is_attack_or_hit(checked.sprite, animation);
        checked.report_picture(
            animation, frames[first], is_sure ? Severity::warning : Severity::note,
            fmt::format("frame {} of {} is the same picture as frame {}{}", checked.number_of(frames[first]),
                        checked.name_of(animation), checked.number_of(frames[first - 1]),
                        last > first ? fmt::format(", and so on up to frame {}", checked.number_of(frames[last])) : ""),
            is_sure ? "drop the copy; to hold a pose, list its frame twice" : "");
    }
}

void find_loop_seam(CheckedSprite& checked, const Animation& animation) {
    const std::vector<int> frames = animation.frames();
    const int last = count_of(frames) - 1;
    if (animation.mode != Mode::loop || last < 2 || !checked.same_picture(frames[0], frames[last]) ||
        checked.figure(frames[0]).area == 0)
        return;
    // A frame that is listed twice is repeated on purpose. An export's mistake is a second copy of the picture.
    if (frames[0] == frames[last]) return;
    // A pose that is already held, by its time or by repeating it, does not stutter.
    const int shortest = std::ranges::min(animation.holds());
    if (animation.entries[0].hold >= 2 * shortest || animation.entries[last].hold >= 2 * shortest) return;
    if (checked.same_picture(frames[last - 1], frames[last])) return;
    checked.report_picture(animation, frames[last],
                           animation.authorship.is_mode_stated ? Severity::warning : Severity::note,
                           fmt::format("frame {}, the last of {}, repeats its first, so the loop stutters",
                                       checked.number_of(frames[last]), checked.name_of(animation)),
                           "drop the last frame, or play it with --mode once");
}

void find_unused_frames(CheckedSprite& checked) {
    constexpr std::size_t most_listed = 12;
    std::vector<int> unused = unplayed_frames(checked.sprite);
    std::erase_if(unused, [&](int frame) { return checked.figure(frame).area == 0; });
    if (unused.empty() || checked.is_stated_not_animated()) return;
    std::vector<std::string> numbers;
    for (const int frame : unused) numbers.push_back(std::to_string(frame));
    checked.report(unused[0],
                   fmt::format("no animation of '{}' plays {} {}", checked.sprite.name,
                               unused.size() == 1 ? "frame" : "frames", list_first(numbers, most_listed)),
                   {}, Severity::note);
}

}  // namespace celmill

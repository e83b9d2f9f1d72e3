// Rules about which pictures an animation plays.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// An effect may start from nothing, or fade to it. A figure that is gone all at once is a fault.
bool is_meant_blank(const CheckedSprite& checked, std::span<const int> frames, int at, Mode mode) {
    const auto area = [&](int frame) { return checked.figure(frame).area; };
    const auto is_drawn = [&](int frame) { return area(frame) > 0; };
    const auto before = std::find_if(frames.rend() - at, frames.rend(), is_drawn);
    const auto after = std::find_if(frames.begin() + at, frames.end(), is_drawn);
    if (before != frames.rend() && after != frames.end()) return false;
    // One frame on and one off is a blink.
    if (mode == Mode::once || std::ranges::count_if(frames, is_drawn) < 2) return true;
    return 2 * area(after != frames.end() ? *after : *before) < area(std::ranges::max(frames, {}, area));
}

}  // namespace

void find_blank_frames(CheckedSprite& checked, const Animation& animation) {
    std::set<int> seen;
    for (const std::vector<int>& frames : checked.sequences(animation)) {
        for (int i = 0; i < count_of(frames); ++i) {
            const bool starts_a_gap =
                checked.figure(frames[i]).area == 0 && (i == 0 || checked.figure(frames[i - 1]).area > 0);
            if (!starts_a_gap || is_meant_blank(checked, frames, i, animation.mode) || !seen.insert(frames[i]).second)
                continue;
            checked.report(frames[i],
                           fmt::format("frame {} is empty, so {} blinks", frames[i], checked.name_of(animation)),
                           "draw it, or leave it out of the animation");
        }
    }
}

void find_repeated_frames(CheckedSprite& checked, const Animation& animation) {
    for (const std::vector<int>& frames : checked.sequences(animation)) {
        for (int i = 1; i < count_of(frames); ++i) {
            // A list that names one frame twice means it.
            if (frames[i] == frames[i - 1] || checked.figure(frames[i]).area == 0 ||
                !checked.same_picture(frames[i], frames[i - 1]))
                continue;
            const int first = i;
            while (i + 1 < count_of(frames) && checked.same_picture(frames[i + 1], frames[i])) ++i;
            checked.report(frames[first],
                           fmt::format("frame {} of {} is the same picture as frame {}{}", frames[first],
                                       checked.name_of(animation), frames[first - 1],
                                       i > first ? fmt::format(", and so on up to frame {}", frames[i]) : ""));
        }
    }
}

void find_loop_seam(CheckedSprite& checked, const Animation& animation) {
    const std::vector<int> frames = animation.frames();
    const int last = count_of(frames) - 1;
    if (animation.mode != Mode::loop || last < 2 || !checked.same_picture(frames[0], frames[last]) ||
        checked.figure(frames[0]).area == 0)
        return;
    // A pose that is already held, by its time or by repeating it, does not stutter.
    const int shortest = std::ranges::min(animation.holds());
    if (animation.entries[0].hold >= 2 * shortest || animation.entries[last].hold >= 2 * shortest) return;
    if (checked.same_picture(frames[last - 1], frames[last])) return;
    checked.report(frames[last],
                   fmt::format("frame {}, the last of {}, repeats its first, so the loop stutters", frames[last],
                               checked.name_of(animation)),
                   "drop the last frame, or play it with --mode once");
}

void find_unused_frames(CheckedSprite& checked) {
    constexpr std::size_t most_listed = 12;
    std::vector<int> unused = unplayed_frames(checked.sprite);
    std::erase_if(unused, [&](int frame) { return checked.figure(frame).area == 0; });
    if (unused.empty() || checked.is_said_not_to_move()) return;
    const std::string rest =
        unused.size() > most_listed ? fmt::format(" and {} more", unused.size() - most_listed) : "";
    checked.report(
        unused[0],
        fmt::format("no animation of '{}' plays {} {}{}", checked.sprite.name, unused.size() == 1 ? "frame" : "frames",
                    join(std::span(unused).first(std::min(unused.size(), most_listed)), ", "), rest));
}

}  // namespace celmill

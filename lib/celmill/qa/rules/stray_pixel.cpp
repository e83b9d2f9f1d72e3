#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// The frames of a sequence that have a speck which their neighbours lack, and where it is.
std::map<int, Point> strays_in(const CheckedSprite& checked, std::span<const int> frames) {
    constexpr int least_figure = 3 * largest_speck;
    const int count = count_of(frames);
    std::map<int, Point> strays;
    for (int i = 0; count > 1 && i < count; ++i) {
        const int frame = frames[i];
        const int before = frames[(i + count - 1) % count];
        const int after = frames[(i + 1) % count];
        const std::vector<Point>& specks = checked.figure(frame).specks;
        if (specks.empty() || checked.figure(frame).area < least_figure) continue;
        // Sparks and dust come in numbers, or last for more than a frame.
        if (count_of(specks) == most_specks || !checked.figure(before).specks.empty() ||
            !checked.figure(after).specks.empty())
            continue;
        const std::array neighbours{checked.sprite.frames.at(before), checked.sprite.frames.at(after)};
        const auto stray = std::ranges::find_if(specks, [&](Point at) {
            return std::ranges::none_of(
                neighbours, [&](const Frame& each) { return checked.is_drawn(each.pixels.at(at.x, at.y)); });
        });
        if (stray != specks.end()) strays.emplace(frame, *stray);
    }
    return strays;
}

}  // namespace

void find_stray_pixels(CheckedSprite& checked, const Animation& animation) {
    for (const std::vector<int>& frames : checked.sequences(animation)) {
        for (const auto& [frame, at] : strays_in(checked, frames)) {
            checked.report(frame,
                           fmt::format("frame {} of {} has a speck at {},{} that its neighbours lack", frame,
                                       checked.name_of(animation), at.x, at.y),
                           "erase it");
        }
    }
}

}  // namespace celmill

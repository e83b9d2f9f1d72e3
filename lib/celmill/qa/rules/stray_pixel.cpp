#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

constexpr int largest_speck = 4;
constexpr int clear_radius = 3;

int ink_around(const Subject& subject, int frame, Point at, int radius) {
    const ImageView pixels = subject.pixels(frame);
    const Rect area = intersection(pixels.bounds(), {at.x - radius, at.y - radius, 2 * radius + 1, 2 * radius + 1});
    int ink = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) ink += subject.is_ink(pixels.at(x, y));
    }
    return ink;
}

/// The first pixel of each tiny blot that has clear space around it.
std::vector<Point> specks_of(const Subject& subject, int frame) {
    const ImageView pixels = subject.pixels(frame);
    std::vector<Point> specks;
    for (int y = 0; y < pixels.h(); ++y) {
        for (int x = 0; x < pixels.w(); ++x) {
            if (!subject.is_ink(pixels.at(x, y))) continue;
            if ((x > 0 && subject.is_ink(pixels.at(x - 1, y))) || (y > 0 && subject.is_ink(pixels.at(x, y - 1))))
                continue;
            const int ink = ink_around(subject, frame, {x, y}, 1);
            if (ink <= largest_speck && ink_around(subject, frame, {x, y}, clear_radius) == ink)
                specks.push_back({x, y});
        }
    }
    return specks;
}

using Specks = std::vector<std::vector<Point>>;

/// The frames of a sequence that have a speck which their neighbours lack, and where it is.
std::map<int, Point> strays_in(const Subject& subject, const Specks& specks, std::span<const int> frames) {
    constexpr int least_figure = 3 * largest_speck;
    constexpr std::size_t most_strays = 2;
    const int count = count_of(frames);
    std::map<int, Point> strays;
    for (int i = 0; count > 1 && i < count; ++i) {
        const int frame = frames[i];
        const int before = frames[(i + count - 1) % count];
        const int after = frames[(i + 1) % count];
        // Sparks and dust come in numbers, or last for more than a frame.
        if (specks[frame].size() > most_strays || !specks[before].empty() || !specks[after].empty()) continue;
        const auto is_new = [&](Point at) {
            return ink_around(subject, before, at, 0) + ink_around(subject, after, at, 0) == 0;
        };
        const auto stray = std::ranges::find_if(specks[frame], is_new);
        if (stray != specks[frame].end() && subject.figure(frame).ink >= least_figure) strays.emplace(frame, *stray);
    }
    return strays;
}

}  // namespace

void find_stray_pixels(Subject& subject) {
    if (!subject.is_animated()) return;
    Specks specks(subject.sprite.frames.count());
    subject.workers.for_each(count_of(specks), [&](int frame) { specks[frame] = specks_of(subject, frame); });
    for (const Animation& animation : subject.sprite.animations) {
        for (const std::vector<int>& frames : subject.sequences(animation)) {
            for (const auto& [frame, at] : strays_in(subject, specks, frames)) {
                subject.report(frame,
                               fmt::format("frame {} of {} has a speck at {},{} that its neighbours lack", frame,
                                           subject.name_of(animation), at.x, at.y),
                               "erase it");
            }
        }
    }
}

}  // namespace celmill

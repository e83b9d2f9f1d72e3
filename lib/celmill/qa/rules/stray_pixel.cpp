// Tells a speck that was left behind by accident from the sparks, dust and debris that an artist scatters.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "celmill/image/components.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// Whether `is_wanted` holds for a drawn pixel within `reach` of the speck. In its own frame, the speck does not count.
bool has_near(const CheckedSprite& checked, ImageView frame, bool is_own, Point speck, int reach, auto is_wanted) {
    const Rect area = intersection(frame.bounds(), {speck.x - reach, speck.y - reach, 2 * reach + 1, 2 * reach + 1});
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            const bool is_speck = is_own && std::abs(x - speck.x) <= 1 && std::abs(y - speck.y) <= 1;
            if (!is_speck && checked.is_drawn(frame.at(x, y)) && is_wanted(frame.at(x, y))) return true;
        }
    }
    return false;
}

/// The parts of the figure that do not touch, even by a corner.
int count_components(const CheckedSprite& checked, ImageView frame) {
    ComponentFinder finder(frame.w());
    const auto is_drawn = [&](Rgba pixel) { return checked.is_drawn(pixel); };
    int count = 0;
    for (int y = 0; y < frame.h(); ++y) {
        for_each_drawn_run(frame, y, is_drawn, [&](Rect run) { finder.add(run); });
        count += count_of(finder.take_finished(y));
    }
    return count + count_of(finder.components().roots());
}

/// A frame that has specks, and the two beside it.
class SpeckJudge {
public:
    SpeckJudge(const CheckedSprite& checked, int frame, int before, int after)
        : checked_(checked),
          indexes_{frame, before, after},
          frames_{checked.sprite.frames.at(frame), checked.sprite.frames.at(before), checked.sprite.frames.at(after)} {}

    /// Empty if the speck is part of the art.
    std::optional<Severity> judge(Point speck, Activity activity) const {
        constexpr int near_colour = 3 * 24 * 24;
        const Rgba colour = frames_[0].pixels.at(speck.x, speck.y);
        const auto is_within = [&](int reach, auto is_wanted) {
            return std::ranges::any_of(std::array{0, 1, 2}, [&](int i) {
                return has_near(checked_, frames_[i].pixels, i == 0, speck, reach, is_wanted);
            });
        };
        const auto is_alike = [&](Rgba pixel) { return colour_distance(pixel, colour) <= near_colour; };
        // A spark comes from something, or turns into something, that is near it. A slip lies anywhere.
        if (is_within(4, [](Rgba /*any*/) { return true; })) return {};
        const bool has_particles = is_among_particles();
        if (has_particles && is_within(16, is_alike)) return {};
        // It may still have flown off something of its colour. A faint one hardly shows, but widens a trimmed frame.
        const bool may_be_spark = is_within(has_particles ? 32 : activity == Activity::steady ? 6 : 12, is_alike);
        return colour.opaque() && !may_be_spark ? Severity::warning : Severity::note;
    }

private:
    const Figure& figure(int i) const { return checked_.figure(indexes_[i]); }

    /// Sparks last for more than a frame, or come with other loose bits. A figure, its shadow and a weapon are three.
    bool is_among_particles() const {
        constexpr int most_parts = 3;
        return !figure(1).specks.empty() || !figure(2).specks.empty() ||
               count_components(checked_, frames_[0].pixels.part(figure(0).bounds)) > most_parts + 1;
    }

    const CheckedSprite& checked_;
    std::array<int, 3> indexes_;
    std::array<Frame, 3> frames_;
};

/// The nearest frame before or after `at`, round the loop, that is not the same one listed again.
int other_frame_beside(std::span<const int> frames, int at, int way) {
    const int count = count_of(frames);
    int place = at;
    for (int tried = 0; tried < count && frames[place] == frames[at]; ++tried) place = (place + count + way) % count;
    return frames[place];
}

}  // namespace

void find_stray_pixels(CheckedSprite& checked, const Animation& animation) {
    constexpr int least_figure = 3 * largest_speck;
    std::set<int> judged;
    const std::vector<int> frames = animation.frames();
    for (int i = 0; i < count_of(frames); ++i) {
        const int frame = frames[i];
        const Figure& figure = checked.figure(frame);
        // Sparks and dust come in numbers.
        if (figure.specks.empty() || count_of(figure.specks) == most_specks || figure.area < least_figure ||
            !judged.insert(frame).second)
            continue;
        const SpeckJudge judge(checked, frame, other_frame_beside(frames, i, -1), other_frame_beside(frames, i, 1));
        for (const Point speck : figure.specks) {
            const std::optional<Severity> severity = judge.judge(speck, activity_of(checked.sprite, animation));
            if (!severity) continue;
            checked.report_picture(animation, frame, *severity,
                                   fmt::format("frame {} of {} has a speck at {},{} that its neighbours lack",
                                               checked.number_of(frame), checked.name_of(animation), speck.x, speck.y),
                                   "erase it");
        }
    }
}

}  // namespace celmill

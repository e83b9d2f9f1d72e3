// Tells a speck that was left behind by accident from the sparks, dust and debris that an artist scatters.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "celmill/image/components.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

bool is_beside(Point a, Point b) {
    return std::abs(a.x - b.x) <= 1 && std::abs(a.y - b.y) <= 1;
}

/// Whether the frame has about that colour anywhere but in the speck at `speck`, if that is in it.
bool has_colour_elsewhere(const CheckedSprite& checked, ImageView frame, Rect bounds, Rgba colour,
                          std::optional<Point> speck) {
    constexpr int near_colour = 3 * 24 * 24;
    for (int y = bounds.y; y < bounds.bottom(); ++y) {
        for (int x = bounds.x; x < bounds.right(); ++x) {
            const Rgba pixel = frame.at(x, y);
            if (checked.is_drawn(pixel) && colour_distance(pixel, colour) <= near_colour &&
                !(speck && is_beside({x, y}, *speck)))
                return true;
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
    std::optional<Severity> judge(Point speck) const {
        const auto is_drawn_in = [&](int i) { return checked_.is_drawn(frames_[i].pixels.at(speck.x, speck.y)); };
        if (is_drawn_in(1) || is_drawn_in(2)) return {};
        const Rgba colour = frames_[0].pixels.at(speck.x, speck.y);
        const bool is_in_palette = std::ranges::any_of(std::array{0, 1, 2}, [&](int i) {
            return has_colour_elsewhere(checked_, frames_[i].pixels, figure(i).bounds, colour,
                                        i == 0 ? std::optional(speck) : std::nullopt);
        });
        if (is_in_palette && is_among_particles()) return {};
        // A faint one hardly shows, though it widens a trimmed frame.
        return colour.opaque() ? Severity::warning : Severity::note;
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
    for (const std::vector<int>& frames : checked.sequences(animation)) {
        for (int i = 0; i < count_of(frames); ++i) {
            const int frame = frames[i];
            const Figure& figure = checked.figure(frame);
            // Sparks and dust come in numbers.
            if (figure.specks.empty() || count_of(figure.specks) == most_specks || figure.area < least_figure ||
                !judged.insert(frame).second)
                continue;
            const SpeckJudge judge(checked, frame, other_frame_beside(frames, i, -1), other_frame_beside(frames, i, 1));
            for (const Point speck : figure.specks) {
                const std::optional<Severity> severity = judge.judge(speck);
                if (!severity) continue;
                checked.report_picture(animation, frame, *severity,
                                       fmt::format("frame {} of {} has a {}speck at {},{} that its neighbours lack",
                                                   checked.number_of(frame), checked.name_of(animation),
                                                   severity == Severity::note ? "faint " : "", speck.x, speck.y),
                                       "erase it");
            }
        }
    }
}

}  // namespace celmill

// Looks for one frame whose drawing is out of the place that the rest of its loop holds, and judges whether the artist
// can have meant it. tests/qa/measure.py measures what the thresholds here give.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/maths.h"
#include "celmill/base/text.h"
#include "celmill/qa/rules/activity.h"
#include "celmill/qa/rules/displacement.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// A run of entries that show one picture.
struct Pose {
    int frame = 0;
    int copies = 1;  ///< the frames in it; one that is listed twice counts once
};

std::vector<Pose> poses_of(const CheckedSprite& checked, std::span<const int> frames) {
    std::vector<Pose> poses;
    for (int i = 0; i < count_of(frames); ++i) {
        if (i > 0 && checked.same_picture(frames[i], frames[i - 1])) {
            poses.back().copies += frames[i] != frames[i - 1];
        } else {
            poses.push_back({frames[i]});
        }
    }
    return poses;
}

constexpr int jitter_reach = 4;  ///< poses before and after

/// How far the figure goes with each pose around `at`, if it moves evenly, as a ball that rolls through its cell does.
std::optional<std::pair<double, double>> even_step(const CheckedSprite& checked, std::span<const Pose> poses, int at) {
    const int first = std::max(0, at - jitter_reach);
    const int last = std::min(count_of(poses) - 1, at + jitter_reach);
    if (at == first || at == last || last - first < 3) return {};
    const Figure& start = checked.figure(poses[first].frame);
    const Figure& end = checked.figure(poses[last].frame);
    const double x = (end.centre_x - start.centre_x) / (last - first);
    const double y = (end.centre_y - start.centre_y) / (last - first);
    if (maths::hypot(x, y) < 1) return {};
    for (int i = first; i < last; ++i) {
        const Figure& figure = checked.figure(poses[i].frame);
        const double astray = maths::hypot(figure.centre_x - start.centre_x - x * (i - first),
                                           figure.centre_y - start.centre_y - y * (i - first));
        if (i != at && astray > 0.75) return {};
    }
    return std::pair{x, y};
}

/// Each other picture near `at`, once. There are none if the figure comes and goes.
std::vector<NearbyFrame> frames_near(const CheckedSprite& checked, std::span<const Pose> poses, int at, Mode mode) {
    const int count = count_of(poses);
    const auto step = even_step(checked, poses, at);
    const auto [x, y] = step.value_or(std::pair{0.0, 0.0});
    std::set<std::uint64_t> seen{checked.figure(poses[at].frame).digest};
    std::vector<NearbyFrame> others;
    for (int i = at - jitter_reach; i <= at + jitter_reach; ++i) {
        if ((i < 0 || i >= count) && (step || mode != Mode::loop)) continue;
        const int frame = poses[(i % count + count) % count].frame;
        if (checked.figure(frame).area == 0) return {};
        const Point travel{static_cast<int>(std::lround(x * (at - i))), static_cast<int>(std::lround(y * (at - i)))};
        if (seen.insert(checked.figure(frame).digest).second) others.push_back({frame, travel});
    }
    return others;
}

/// Empty for a move that is within the usual play of a pose.
std::optional<Severity> judge_move(const Displacement& move, int other_pictures, Activity activity) {
    const bool is_same_drawing = move.likeness >= 0.9;
    const int doubts = (other_pictures == 1) + move.is_cut_off;
    const bool is_far = move.distance >= (doubts == 0 ? 3 : 3.5) && 5 * move.distance > move.figure_size;
    const bool leaves_a_still_figure =
        is_same_drawing && other_pictures >= 3 && move.others_spread < 0.5 && move.distance >= 2;
    if (!is_far && !leaves_a_still_figure) return {};

    // The less that the name and the other frames tell, the more alike the drawings must be.
    if (move.likeness < (activity == Activity::steady ? 0.35 : 0.6) + 0.1 * doubts) return {};
    const bool may_be_style = activity == Activity::action || move.distance < 3 ||
                              (move.others_are_moved && move.distance < 3.5 * move.others_spread);
    if (!may_be_style) return Severity::warning;
    return is_same_drawing && !move.others_are_moved ? std::optional(Severity::note) : std::nullopt;
}

struct Jump {
    const Animation* animation = nullptr;
    int frame = 0;
    int pose = 0;
    Point offset;
    Severity severity = Severity::warning;
};

/// The median of the centres of a sprite's figures.
std::pair<double, double> usual_centre(const CheckedSprite& checked) {
    std::vector<double> x;
    std::vector<double> y;
    for (int frame = 0; frame < checked.sprite.frames.count(); ++frame) {
        if (checked.figure(frame).area == 0) continue;
        x.push_back(checked.figure(frame).centre_x);
        y.push_back(checked.figure(frame).centre_y);
    }
    std::ranges::sort(x);
    std::ranges::sort(y);
    const auto middle = [](const std::vector<double>& sorted) {
        return sorted.empty() ? 0 : (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
    };
    return {middle(x), middle(y)};
}

class JumpFinder {
public:
    explicit JumpFinder(const CheckedSprite& checked) : checked_(checked), usual_centre_(usual_centre(checked)) {}

    std::vector<Jump> jumps_in(const Animation& animation, std::span<const int> frames) const {
        const std::vector<Pose> poses = poses_of(checked_, frames);
        const Activity activity = activity_of(checked_.sprite, animation);
        std::vector<Jump> jumps;
        std::set<int> judged;
        bool has_two_pictures = true;
        for (int at = 0; at < count_of(poses); ++at) {
            const auto [frame, copies] = poses[at];
            // What plays once may start or end anywhere.
            const bool is_end = at == 0 || at == count_of(poses) - 1;
            if ((is_end && animation.mode == Mode::once) || !judged.insert(frame).second) continue;
            const std::vector<NearbyFrame> others = frames_near(checked_, poses, at, animation.mode);
            has_two_pictures = has_two_pictures && others.size() == 1;
            // A picture that was copied to make it last is where the artist wants it.
            if (others.empty() || copies > 2) continue;
            const std::optional<Displacement> move = displacement_of(checked_, frame, others);
            const std::optional<Severity> severity =
                move ? judge_move(*move, count_of(others), activity) : std::nullopt;
            if (move && severity) jumps.push_back({&animation, frame, at, move->offset, *severity});
        }
        // Two pictures that were each copied to take turns are a rhythm, as a weapon's in a walk is.
        if (has_two_pictures && judged.size() >= 4) return {};
        return has_two_pictures && jumps.size() > 1 ? std::vector{likeliest(jumps)} : jumps;
    }

private:
    /// Of two pictures, each is out of line with the other. The sprite's other frames tell which has moved; failing
    /// that, it is the later one.
    Jump likeliest(std::span<const Jump> jumps) const {
        return std::ranges::max(jumps, {}, [&](const Jump& jump) {
            const Figure& figure = checked_.figure(jump.frame);
            const double away =
                maths::hypot(figure.centre_x - usual_centre_.first, figure.centre_y - usual_centre_.second);
            return std::pair{std::lround(away), jump.pose};
        });
    }

    const CheckedSprite& checked_;
    std::pair<double, double> usual_centre_;
};

/// A jump of one length at one moment of three animations, or rows, is drawn on purpose.
void drop_repeated_jumps(std::vector<Jump>& jumps) {
    const auto kind = [](const Jump& jump) {
        return std::tuple{jump.pose, std::abs(jump.offset.x), std::abs(jump.offset.y)};
    };
    std::map<std::tuple<int, int, int>, std::set<int>> frames;
    for (const Jump& jump : jumps) frames[kind(jump)].insert(jump.frame);
    std::erase_if(jumps, [&](const Jump& jump) { return frames[kind(jump)].size() >= 3; });
}

std::string offset_text(Point offset) {
    std::vector<std::string> ways;
    if (offset.x != 0) ways.push_back(plural(std::abs(offset.x), "pixel") + (offset.x < 0 ? " left" : " right"));
    if (offset.y != 0) ways.push_back(plural(std::abs(offset.y), "pixel") + (offset.y < 0 ? " up" : " down"));
    return join(ways, " and ");
}

}  // namespace

void find_jitter(CheckedSprite& checked) {
    if (!checked.is_animated()) return;
    const JumpFinder finder(checked);
    std::vector<Jump> jumps;
    for (const Animation& animation : checked.sprite.animations) {
        for (const std::vector<int>& frames : checked.sequences(animation))
            append(jumps, finder.jumps_in(animation, frames));
    }
    drop_repeated_jumps(jumps);
    for (const Jump& jump : jumps) {
        const bool is_sure = jump.severity == Severity::warning;
        checked.report_picture(*jump.animation, jump.frame, jump.severity,
                               fmt::format("frame {} of {} jumps {} and back", checked.number_of(jump.frame),
                                           checked.name_of(*jump.animation), offset_text(jump.offset)),
                               is_sure ? "move it into line with its neighbours" : "");
    }
}

}  // namespace celmill

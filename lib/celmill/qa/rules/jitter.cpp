// Looks for one frame whose drawing has slipped: it matches the frames near it far better once it is moved back.
// tests/qa/measure.py measures what the thresholds here give.

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/maths.h"
#include "celmill/base/text.h"
#include "celmill/image/components.h"
#include "celmill/image/frames.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// A frame, and an even sample of its figure's pixels: enough to lay it over another, whatever its size.
class SampledFigure {
public:
    /// Borrows `figure`, which was measured on `frame` and is not empty.
    SampledFigure(Frame frame, const Figure& figure, Rgba background)
        : frame_(std::move(frame)), figure_(&figure), background_(background) {
        constexpr int most_samples = 256;
        const std::int64_t step = figure.area / most_samples + 1;
        std::int64_t to_skip = 0;
        for (int y = figure.bounds.y; y < figure.bounds.bottom(); ++y) {
            for (int x = figure.bounds.x; x < figure.bounds.right(); ++x) {
                if (!stands_out(frame_.pixels.at(x, y), background) || to_skip-- > 0) continue;
                samples_.push_back({x, y});
                to_skip = step - 1;
            }
        }
    }

    /// How far a figure is from another, and how much of them coincides there: 1 for the same drawing.
    struct Alignment {
        Point offset;
        double likeness = 0;
    };

    /// Where this figure is, seen from `other`. What would lie outside this frame is not missed, as the cell's edge
    /// may have cut it off.
    Alignment aligned_with(const SampledFigure& other) const {
        const Point of_centres{static_cast<int>(std::lround(figure_->centre_x - other.figure_->centre_x)),
                               static_cast<int>(std::lround(figure_->centre_y - other.figure_->centre_y))};
        Alignment best{of_centres, likeness_at(other, of_centres)};
        const auto search = [&](int reach, int step) {
            const Point around = best.offset;
            for (int y = -reach; y <= reach; ++y) {
                for (int x = -reach; x <= reach; ++x) {
                    const Point offset{around.x + x * step, around.y + y * step};
                    if (const double likeness = likeness_at(other, offset, best.likeness); likeness > best.likeness)
                        best = {offset, likeness};
                }
            }
        };
        // Coarsely over a sixth of the figure each way, and then ever more finely.
        int step = std::max(other.figure_->bounds.w, other.figure_->bounds.h) / 24 + 1;
        search(4, step);
        while (step > 1) {
            step = divide_up(step, 2);
            search(1, step);
        }
        return best;
    }

    /// How much of the figures coincides when `other` is moved by `offset`. It is exact only if over `to_beat`.
    double likeness_at(const SampledFigure& other, Point offset, double to_beat = 0) const {
        constexpr double least_visible = 0.6;
        const Overlap own = overlap_with(other.frame_.pixels, {-offset.x, -offset.y}, to_beat * count_of(samples_) - 1);
        if (own.alike / count_of(samples_) <= to_beat) return 0;
        const Overlap others = other.overlap_with(frame_.pixels, offset);
        return std::min(own.alike / count_of(samples_),
                        others.alike / std::max<double>(others.inside, least_visible * count_of(other.samples_)));
    }

private:
    /// Of the samples, moved by some offset and laid over another frame.
    struct Overlap {
        int inside = 0;
        double alike = 0;  ///< a pixel that is drawn in another colour counts half
    };

    /// It stops early once `alike` cannot reach `needed`.
    Overlap overlap_with(ImageView pixels, Point offset, double needed = 0) const {
        constexpr int near_colour = 3 * 16 * 16;
        Overlap overlap;
        int left = count_of(samples_);
        for (const Point sample : samples_) {
            if (overlap.alike + left-- < needed) break;
            const Point at{sample.x + offset.x, sample.y + offset.y};
            if (!pixels.bounds().contains(Rect::at(at, {1, 1}))) continue;
            ++overlap.inside;
            const Rgba there = pixels.at(at.x, at.y);
            if (!stands_out(there, background_)) continue;
            overlap.alike += colour_distance(there, frame_.pixels.at(sample.x, sample.y)) <= near_colour ? 1 : 0.5;
        }
        return overlap;
    }

    Frame frame_;
    const Figure* figure_;
    Rgba background_;
    std::vector<Point> samples_;
};

/// A frame near the one in question, and how far a figure that travels has gone from there to it.
struct NearbyFrame {
    int frame = 0;
    Point travel;
};

/// One length for each of several frames.
class Lengths {
public:
    void add(double length) { sorted_.insert(std::ranges::upper_bound(sorted_, length), length); }

    double least() const { return sorted_.front(); }
    double spread() const { return sorted_.back() - sorted_.front(); }
    double median() const {
        return sorted_.empty() ? 0 : (sorted_[sorted_.size() / 2] + sorted_[(sorted_.size() - 1) / 2]) / 2;
    }

private:
    std::vector<double> sorted_;
};

/// One of the four ways to move.
struct Heading {
    bool across = true;
    int sign = 1;

    double along(double x, double y) const { return sign * (across ? x : y); }
    double aside(double x, double y) const { return across ? y : x; }
    double front(Rect box) const { return std::max(along(box.x, box.y), along(box.right(), box.bottom())); }
    double back(Rect box) const { return std::min(along(box.x, box.y), along(box.right(), box.bottom())); }
};

Heading heading_of(const CheckedSprite& checked, const Figure& figure, std::span<const NearbyFrame> others) {
    Lengths x;
    Lengths y;
    for (const auto& [frame, travel] : others) {
        x.add(figure.centre_x - checked.figure(frame).centre_x - travel.x);
        y.add(figure.centre_y - checked.figure(frame).centre_y - travel.y);
    }
    const bool across = std::abs(x.median()) >= std::abs(y.median());
    return {across, (across ? x : y).median() < 0 ? -1 : 1};
}

/// How far a figure is ahead of another, from their measurements alone.
struct Lead {
    double centre = 0;
    double edges = 0;  ///< the less of the two, since a bob, a lean or a squash leaves one edge where it was
    double other_size = 0;
};

Lead lead_of(const CheckedSprite& checked, const Figure& figure, NearbyFrame nearby, Heading way) {
    const Figure& other = checked.figure(nearby.frame);
    const double travel = way.along(nearby.travel.x, nearby.travel.y);
    const double front = way.front(figure.bounds) - way.front(other.bounds);
    const double back = way.back(figure.bounds) - way.back(other.bounds);
    const bool is_cut_off = way.front(figure.bounds) == way.front(Rect::at({}, checked.sprite.size()));
    return {.centre = way.along(figure.centre_x - other.centre_x, figure.centre_y - other.centre_y) - travel,
            .edges = (is_cut_off ? back : std::min(front, back)) - travel,
            .other_size = std::min(way.front(other.bounds) - way.back(other.bounds),
                                   std::sqrt(static_cast<double>(other.bounds.size().area())))};
}

/// As a weapon in a hand is.
bool are_one_drawing_moved(const CheckedSprite& checked, std::span<const NearbyFrame> others) {
    const Figure& first = checked.figure(others[0].frame);
    bool is_moved = false;
    for (const auto& [frame, travel] : others) {
        const Figure& other = checked.figure(frame);
        if (other.area != first.area || other.bounds.size() != first.bounds.size()) return false;
        is_moved = is_moved || (travel == Point{} && other.bounds != first.bounds);
    }
    return is_moved;
}

/// How a frame's figure lies against those of the frames near it. Lengths are in pixels, along the axis of the move.
struct Displacement {
    Point offset;
    double distance = 0;
    double others_spread = 0;
    double likeness = 0;  ///< to the one that it is most like, once aligned
    bool is_far = false;  ///< for its size, and moving it back makes it far more like the others
    bool is_shrunk = false;
};

/// Empty unless the whole figure lies well to one side of all of `others`. No frame may be empty.
std::optional<Displacement> displacement_of(const CheckedSprite& checked, int frame,
                                            std::span<const NearbyFrame> others) {
    const Figure& figure = checked.figure(frame);
    const Heading way = heading_of(checked, figure, others);
    Lengths sizes;
    Lengths areas;
    for (const NearbyFrame nearby : others) {
        const Lead lead = lead_of(checked, figure, nearby, way);
        if (lead.centre < 1 || lead.centre + lead.edges < 1) return {};
        sizes.add(lead.other_size);
        areas.add(static_cast<double>(checked.figure(nearby.frame).area));
    }

    const auto sampled = [&](int index) {
        return SampledFigure(checked.sprite.frames.at(index), checked.figure(index), checked.background());
    };
    const SampledFigure own = sampled(frame);
    Lengths along;
    Lengths aside;
    Lengths whole;
    double likeness = 0;
    double gain = 0;
    for (const NearbyFrame nearby : others) {
        const SampledFigure other = sampled(nearby.frame);
        const SampledFigure::Alignment aligned = own.aligned_with(other);
        const Point offset{aligned.offset.x - nearby.travel.x, aligned.offset.y - nearby.travel.y};
        const Lead lead = lead_of(checked, figure, nearby, way);
        along.add(way.along(offset.x, offset.y));
        aside.add(way.aside(offset.x, offset.y));
        // Limbs mislead the alignment, the centre and the edges in different frames, so the middle one counts.
        const auto [low, high] = std::minmax(lead.centre, lead.edges);
        whole.add(std::clamp(way.along(offset.x, offset.y), low, high));
        likeness = std::max(likeness, aligned.likeness);
        gain = std::max(gain, aligned.likeness - own.likeness_at(other, nearby.travel));
    }
    const double distance = std::max(along.median(), whole.median());
    // The frames before and after a hop or a swing go part of its way.
    if (whole.least() < 0.55 * distance) return {};

    const int ahead = way.sign * static_cast<int>(std::lround(distance));
    const int beside = std::abs(aside.median()) < 2 ? 0 : static_cast<int>(std::lround(aside.median()));
    return Displacement{.offset = way.across ? Point{ahead, beside} : Point{beside, ahead},
                        .distance = distance,
                        .others_spread = std::max(along.spread(), aside.spread()),
                        .likeness = likeness,
                        .is_far = 6 * whole.least() >= sizes.median() && gain >= 0.22,
                        .is_shrunk = static_cast<double>(figure.area) < 0.6 * areas.median()};
}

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

/// Empty for a move that is small enough to be part of the pose.
std::optional<Severity> judge_move(const CheckedSprite& checked, std::span<const NearbyFrame> others, Activity activity,
                                   const Displacement& move) {
    const bool is_steady = activity == Activity::steady;
    const bool is_same_drawing = move.likeness >= 0.9;
    // The less that the name and the other frames tell, the longer the move and the more alike the drawings must be.
    const bool has_slipped = move.is_far && move.distance >= (is_steady && others.size() >= 3 ? 3 : 3.5) &&
                             (move.likeness >= 0.75 || (is_steady && (others.size() >= 3 || !move.is_shrunk)));
    const bool leaves_a_still_figure =
        is_same_drawing && others.size() >= 3 && move.others_spread == 0 && move.distance >= 2;
    if (!has_slipped && !leaves_a_still_figure) return {};
    if (are_one_drawing_moved(checked, others) && move.distance < 3.5 * move.others_spread) return {};
    // A figure that bounces has its other frames apart too. With no name to go by, another pose may lie anywhere.
    const bool others_stay = move.distance >= 2 * move.others_spread;
    const bool is_sure =
        is_steady ? others_stay || is_same_drawing : activity == Activity::unknown && others_stay && is_same_drawing;
    if (is_sure && move.distance >= 3) return Severity::warning;
    return is_same_drawing || is_steady ? std::optional(Severity::note) : std::nullopt;
}

struct Jump {
    const Animation* animation = nullptr;
    int frame = 0;
    int pose = 0;
    Point offset;
    Severity severity = Severity::warning;
};

/// Of two pictures, each is out of line with the other. The median centre of the sprite's figures tells which has
/// moved; failing that, it is the later one.
Jump likeliest_jump(const CheckedSprite& checked, std::span<const Jump> jumps) {
    Lengths x;
    Lengths y;
    // A few dozen frames tell as well as all of them.
    const int step = checked.sprite.frames.count() / 64 + 1;
    for (int frame = 0; frame < checked.sprite.frames.count(); frame += step) {
        if (checked.figure(frame).area == 0) continue;
        x.add(checked.figure(frame).centre_x);
        y.add(checked.figure(frame).centre_y);
    }
    return std::ranges::max(jumps, {}, [&](const Jump& jump) {
        const Figure& figure = checked.figure(jump.frame);
        const double away = maths::hypot(figure.centre_x - x.median(), figure.centre_y - y.median());
        return std::pair{std::lround(away), jump.pose};
    });
}

std::vector<Jump> jumps_in(const CheckedSprite& checked, const Animation& animation) {
    const std::vector<Pose> poses = poses_of(checked, animation.frames());
    const Activity activity = activity_of(checked.sprite, animation);
    std::vector<Jump> jumps;
    std::set<int> judged;
    bool has_two_pictures = true;
    for (int at = 0; at < count_of(poses); ++at) {
        const auto [frame, copies] = poses[at];
        // What plays once may start or end anywhere.
        const bool is_end = at == 0 || at == count_of(poses) - 1;
        if ((is_end && animation.mode == Mode::once) || !judged.insert(frame).second) continue;
        const std::vector<NearbyFrame> others = frames_near(checked, poses, at, animation.mode);
        has_two_pictures = has_two_pictures && others.size() == 1;
        // A picture that was copied to make it last is where the artist wants it.
        if (others.empty() || copies > 2) continue;
        const std::optional<Displacement> move = displacement_of(checked, frame, others);
        const std::optional<Severity> severity = move ? judge_move(checked, others, activity, *move) : std::nullopt;
        if (move && severity) jumps.push_back({&animation, frame, at, move->offset, *severity});
    }
    // Two pictures that were each copied to take turns are a rhythm, as a weapon's in a walk is.
    if (has_two_pictures && judged.size() >= 4) return {};
    return has_two_pictures && jumps.size() > 1 ? std::vector{likeliest_jump(checked, jumps)} : jumps;
}

/// A jump of one length at one moment of three animations is drawn on purpose.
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
    std::vector<Jump> jumps;
    for (const Animation& animation : checked.sprite.animations) {
        if (checked.is_judged(animation)) append(jumps, jumps_in(checked, animation));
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

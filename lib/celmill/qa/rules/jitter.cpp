// Follows the figure from frame to frame, and looks for one that steps off the path and straight back.
#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "celmill/base/text.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

Point operator-(Point a, Point b) {
    return {a.x - b.x, a.y - b.y};
}

int reach_of(Point offset) {
    return std::max(std::abs(offset.x), std::abs(offset.y));
}

/// How a figure moved between two frames.
struct Move {
    Point by;
    double match = 0;  ///< the share of its edges that are found there
};

bool are_near(Rgba a, Rgba b) {
    constexpr int near_colour = 3 * 16 * 16;
    return a.opaque() == b.opaque() && (!a.opaque() || colour_distance(a, b) <= near_colour);
}

/// An even sample of the pixels on either side of a change of colour. Flat areas would match at any offset.
std::vector<Point> edges_of(ImageView frame) {
    constexpr std::size_t enough = 400;
    std::vector<Point> edges;
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            const auto differs = [&](int dx, int dy) {
                return frame.bounds().contains({x + dx, y + dy, 1, 1}) &&
                       !are_near(frame.at(x, y), frame.at(x + dx, y + dy));
            };
            if (differs(1, 0) || differs(-1, 0) || differs(0, 1) || differs(0, -1)) edges.push_back({x, y});
        }
    }
    std::vector<Point> sample;
    for (std::size_t i = 0; i < edges.size(); i += edges.size() / enough | 1) sample.push_back(edges[i]);
    return sample;
}

Move follow(const Subject& subject, int from, int to) {
    const ImageView a = subject.pixels(from);
    const ImageView b = subject.pixels(to);
    const std::vector<Point> edges = edges_of(a);
    Move best;
    const auto search = [&](Point around, int radius) {
        for (int dy = around.y - radius; dy <= around.y + radius; ++dy) {
            for (int dx = around.x - radius; dx <= around.x + radius; ++dx) {
                const auto found = std::ranges::count_if(edges, [&](Point edge) {
                    return are_near(a.at(edge.x, edge.y), b.bounds().contains({edge.x + dx, edge.y + dy, 1, 1})
                                                              ? b.at(edge.x + dx, edge.y + dy)
                                                              : Rgba{});
                });
                const double match = static_cast<double>(found) / std::max(1, count_of(edges));
                if (match > best.match || (match == best.match && reach_of({dx, dy}) < reach_of(best.by)))
                    best = {{dx, dy}, match};
            }
        }
    };
    constexpr double plainly_still = 0.9;
    search({}, 0);
    if (best.match >= plainly_still) return best;
    search({}, 4);
    search(subject.figure(to).centre - subject.figure(from).centre, 3);
    return best;
}

/// The middle value in each direction.
Point usual_move(std::span<const Move> moves) {
    std::vector<int> xs;
    std::vector<int> ys;
    for (const Move& move : moves) {
        xs.push_back(move.by.x);
        ys.push_back(move.by.y);
    }
    const auto middle = [](std::vector<int>& values) {
        std::ranges::sort(values);
        return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
    };
    return {middle(xs), middle(ys)};
}

/// How far the frame between `in` and `out` is off the path in one direction, or 0 if the path explains it.
int step_aside(std::span<const Move> moves, int in, int out, Point usual, int Point::* axis) {
    const auto off = [&](int move) { return moves[move].by.*axis - usual.*axis; };
    if (off(in) * off(out) >= 0) return 0;
    int wander = 0;
    for (int other = 0; other < count_of(moves); ++other) {
        if (other != in && other != out) wander = std::max(wander, std::abs(off(other)));
    }
    const int aside = (off(in) - off(out)) / 2;
    // Pixel art bobs by one pixel on purpose.
    const bool stands_out = std::abs(aside) >= 2 && std::abs(aside) > wander && 2 * std::abs(aside) >= 3 * wander;
    return stands_out ? aside : 0;
}

void follow_sequence(Subject& subject, const Animation& animation, std::span<const int> frames) {
    constexpr double least_match = 0.45;
    const int count = count_of(frames);
    if (count < 3 || std::ranges::any_of(frames, [&](int frame) { return subject.figure(frame).ink == 0; })) return;
    std::vector<Move> moves(count);
    subject.workers.for_each(count, [&](int i) { moves[i] = follow(subject, frames[i], frames[(i + 1) % count]); });
    // A figure that travels jumps back as its loop restarts, which is no fault.
    const Point usual = usual_move(std::span(moves).first(count - 1));
    const bool closes = animation.mode == Mode::loop && reach_of(usual) == 0 && moves.back().match >= least_match;
    if (!closes) moves.pop_back();
    const int last = closes ? count - 1 : count - 2;
    for (int out = closes ? 0 : 1; out <= last; ++out) {
        const int in = (out + count - 1) % count;
        if (std::min(moves[in].match, moves[out].match) < least_match) continue;
        const Point aside{step_aside(moves, in, out, usual, &Point::x), step_aside(moves, in, out, usual, &Point::y)};
        if (aside == Point{}) continue;
        std::vector<std::string> ways;
        if (aside.x != 0) ways.push_back(plural(std::abs(aside.x), "pixel") + (aside.x < 0 ? " left" : " right"));
        if (aside.y != 0) ways.push_back(plural(std::abs(aside.y), "pixel") + (aside.y < 0 ? " up" : " down"));
        subject.report(frames[out],
                       fmt::format("frame {} of {} jumps {} and back", frames[out], subject.name_of(animation),
                                   join(ways, " and ")),
                       "move it into line with its neighbours");
    }
}

}  // namespace

void find_jitter(Subject& subject, const Animation& animation) {
    for (const std::vector<int>& frames : subject.sequences(animation)) follow_sequence(subject, animation, frames);
}

}  // namespace celmill

// Follows the figure from frame to frame, and looks for one that steps off the path and straight back.
// An artist's bob or squash leaves the feet where they are, so both edges and the centre must all have moved.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "celmill/base/text.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// Where some point of the figure is in each frame, in one direction.
using Path = std::vector<double>;

/// How far the frame is from midway between its neighbours, and how unsteady the path is around it otherwise.
struct Detour {
    double aside = 0;
    double wander = 0;
    bool comes_back = false;  ///< a figure that leaps and stays there does not
};

double median_of(Path values) {
    if (values.empty()) return 0;
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Detour detour_at(const Path& path, int at) {
    const double even_move = (path[at + 1] - path[at - 1]) / 2;
    Detour detour{.aside = path[at] - path[at - 1] - even_move};
    Path moves;
    for (int i = 1; i < count_of(path); ++i) {
        if (i != at && i != at + 1) moves.push_back(path[i] - path[i - 1]);
    }
    const double travel = std::clamp(median_of(moves), std::min(0.0, even_move), std::max(0.0, even_move));
    detour.comes_back = std::abs(even_move - travel) <= 0.7 * std::abs(detour.aside);
    moves.insert(moves.end(), 2, even_move);
    const double usual = median_of(moves);
    for (const double move : moves) detour.wander = std::max(detour.wander, std::abs(move - usual));
    return detour;
}

/// The pixels by which the frame at `at` is out of line in one direction, or 0 if the path explains it.
int step_aside(const Subject& subject, std::span<const int> frames, int at, bool across) {
    std::array<Path, 3> paths;
    for (const int frame : frames) {
        const Figure& figure = subject.figure(frame);
        paths[0].push_back(across ? figure.centre_x : figure.centre_y);
        paths[1].push_back(across ? figure.bounds.x : figure.bounds.y);
        paths[2].push_back(across ? figure.bounds.right() : figure.bounds.bottom());
    }
    const std::array detours{detour_at(paths[0], at), detour_at(paths[1], at), detour_at(paths[2], at)};
    const double way = detours[0].aside < 0 ? -1 : 1;
    if (std::ranges::any_of(detours, [&](Detour each) { return each.aside * way < 0.5; })) return 0;
    // Pixel art bobs by a pixel or two on purpose. Such a move counts only on a path that is otherwise still.
    const double least = std::max(1.95, (paths[2][at] - paths[1][at]) / 50);
    const bool is_far = detours[0].aside * way >= least;
    const auto stands_out = [&](Detour each) {
        return each.comes_back && each.aside * way >= least &&
               (is_far ? each.aside * way >= 1.25 * each.wander : each.wander == 0);
    };
    const Detour steadiest =
        std::ranges::min(detours, {}, [&](Detour each) { return std::pair{!stands_out(each), each.wander}; });
    return stands_out(steadiest) ? static_cast<int>(std::lround(steadiest.aside)) : 0;
}

/// The frames around `at`, with it at `place`. They go on round the loop only for its first and last frame.
struct Surroundings {
    std::vector<int> frames;
    int place = 0;
};

Surroundings surroundings_of(std::span<const int> frames, int at) {
    const int count = count_of(frames);
    const bool is_end = at == 0 || at == count - 1;
    const int before = std::min(3, is_end ? (count - 1) / 2 : at);
    const int after = std::min(3, is_end ? count - 1 - before : count - 1 - at);
    Surroundings around{.place = before};
    for (int i = at - before; i <= at + after; ++i) around.frames.push_back(frames[(i + count) % count]);
    return around;
}

struct Jump {
    int frame = 0;
    Point aside;
};

void follow_sequence(const Subject& subject, Mode mode, std::span<const int> frames, std::vector<Jump>& jumps) {
    const int count = count_of(frames);
    const auto are_close = [&](int a, int b) {
        return std::hypot(subject.figure(a).centre_x - subject.figure(b).centre_x,
                          subject.figure(a).centre_y - subject.figure(b).centre_y) < 1;
    };
    for (int at = 0; count >= 3 && at < count; ++at) {
        const auto [around, place] = surroundings_of(frames, at);
        if (std::ranges::any_of(around, [&](int frame) { return subject.figure(frame).ink == 0; })) continue;
        // A figure that travels jumps back as its loop restarts, which is no fault.
        const bool is_end = at == 0 || at == count - 1;
        if (is_end && (mode != Mode::loop || !are_close(around[place - 1], around[place + 1]))) continue;
        const Point aside{step_aside(subject, around, place, true), step_aside(subject, around, place, false)};
        if (aside == Point{}) continue;
        // A new pose moves the edges too, so the frame must be much like both its neighbours.
        const auto [less, more] = std::minmax(
            {subject.likeness(frames[at], around[place - 1]), subject.likeness(frames[at], around[place + 1])});
        if (less >= 0.45 && more >= 0.7) jumps.push_back({frames[at], aside});
    }
}

}  // namespace

void find_jitter(Subject& subject, const Animation& animation) {
    const std::vector<std::vector<int>> sequences = subject.sequences(animation);
    std::vector<Jump> jumps;
    for (const std::vector<int>& frames : sequences) follow_sequence(subject, animation.mode, frames, jumps);
    // What happens in row after row of a sheet is how the figure moves.
    if (sequences.size() > 1 && jumps.size() > 2) return;
    for (const auto& [frame, aside] : jumps) {
        std::vector<std::string> ways;
        if (aside.x != 0) ways.push_back(plural(std::abs(aside.x), "pixel") + (aside.x < 0 ? " left" : " right"));
        if (aside.y != 0) ways.push_back(plural(std::abs(aside.y), "pixel") + (aside.y < 0 ? " up" : " down"));
        subject.report(
            frame,
            fmt::format("frame {} of {} jumps {} and back", frame, subject.name_of(animation), join(ways, " and ")),
            "move it into line with its neighbours");
    }
}

}  // namespace celmill

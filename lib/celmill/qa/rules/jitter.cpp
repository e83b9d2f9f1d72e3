// Follows the figure from frame to frame, and looks for one that steps off the path and straight back.
// An artist's bob or squash leaves the feet where they are, so both edges and the centre must all have moved.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// Where some point of the figure is in each frame, in one direction.
using Path = std::vector<double>;

/// How far the frame is from midway between its neighbours, and how unsteady the path is around it otherwise.
struct Deviation {
    double offset = 0;
    double unsteadiness = 0;
    bool comes_back = false;  ///< a figure that leaps and stays there does not
};

double median_of(Path values) {
    if (values.empty()) return 0;
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Deviation deviation_at(const Path& path, int at) {
    const double even_move = (path[at + 1] - path[at - 1]) / 2;
    Deviation deviation{.offset = path[at] - path[at - 1] - even_move};
    Path moves;
    for (int i = 1; i < count_of(path); ++i) {
        if (i != at && i != at + 1) moves.push_back(path[i] - path[i - 1]);
    }
    const double travel = std::clamp(median_of(moves), std::min(0.0, even_move), std::max(0.0, even_move));
    deviation.comes_back = std::abs(even_move - travel) <= 0.7 * std::abs(deviation.offset);
    moves.insert(moves.end(), 2, even_move);
    const double usual = median_of(moves);
    for (const double move : moves) deviation.unsteadiness = std::max(deviation.unsteadiness, std::abs(move - usual));
    return deviation;
}

/// The pixels by which the frame at `at` is out of line in one direction, or 0 if the path explains it.
int offset_from_path(const CheckedSprite& checked, std::span<const int> frames, int at, bool across) {
    std::array<Path, 3> paths;
    for (const int frame : frames) {
        const Figure& figure = checked.figure(frame);
        paths[0].push_back(across ? figure.centre_x : figure.centre_y);
        paths[1].push_back(across ? figure.bounds.x : figure.bounds.y);
        paths[2].push_back(across ? figure.bounds.right() : figure.bounds.bottom());
    }
    const std::array deviations{deviation_at(paths[0], at), deviation_at(paths[1], at), deviation_at(paths[2], at)};
    const double way = deviations[0].offset < 0 ? -1 : 1;
    if (std::ranges::any_of(deviations, [&](Deviation each) { return each.offset * way < 0.5; })) return 0;
    // Pixel art bobs by a pixel or two on purpose. Such a move counts only on a path that is otherwise still.
    const double least = std::max(1.95, (paths[2][at] - paths[1][at]) / 50);
    const bool is_far = deviations[0].offset * way >= least;
    const auto stands_out = [&](Deviation each) {
        return each.comes_back && each.offset * way >= least &&
               (is_far ? each.offset * way >= 1.25 * each.unsteadiness : each.unsteadiness == 0);
    };
    const Deviation steadiest = std::ranges::min(
        deviations, {}, [&](Deviation each) { return std::pair{!stands_out(each), each.unsteadiness}; });
    return stands_out(steadiest) ? static_cast<int>(std::lround(steadiest.offset)) : 0;
}

/// The frames around `at`, with it at `place`. They go on round the loop only for its first and last frame.
struct Window {
    std::vector<int> frames;
    int place = 0;
};

Window window_around(std::span<const int> frames, int at) {
    const int count = count_of(frames);
    const bool is_end = at == 0 || at == count - 1;
    const int before = std::min(3, is_end ? (count - 1) / 2 : at);
    const int after = std::min(3, is_end ? count - 1 - before : count - 1 - at);
    Window around{.place = before};
    for (int i = at - before; i <= at + after; ++i) around.frames.push_back(frames[(i + count) % count]);
    return around;
}

/// A new pose moves the edges too, so a frame that has only moved must be much like both its neighbours.
bool is_like_neighbours(const CheckedSprite& checked, int before, int frame, int after) {
    const Frames& frames = checked.sprite.frames;
    const std::array decoded{frames.at(before), frames.at(frame), frames.at(after)};
    const FigureView middle{decoded[1].pixels, checked.figure(frame)};
    const auto [less, more] =
        std::minmax({likeness(middle, {decoded[0].pixels, checked.figure(before)}, checked.background()),
                     likeness(middle, {decoded[2].pixels, checked.figure(after)}, checked.background())});
    return less >= 0.45 && more >= 0.7;
}

struct Jump {
    int frame = 0;
    Point offset;
};

void follow_sequence(const CheckedSprite& checked, Mode mode, std::span<const int> frames, std::vector<Jump>& jumps) {
    const int count = count_of(frames);
    const auto are_close = [&](int a, int b) {
        return std::hypot(checked.figure(a).centre_x - checked.figure(b).centre_x,
                          checked.figure(a).centre_y - checked.figure(b).centre_y) < 1;
    };
    for (int at = 0; count >= 3 && at < count; ++at) {
        const auto [around, place] = window_around(frames, at);
        if (std::ranges::any_of(around, [&](int frame) { return checked.figure(frame).area == 0; })) continue;
        // A figure that travels jumps back as its loop restarts, which is no fault.
        const bool is_end = at == 0 || at == count - 1;
        if (is_end && (mode != Mode::loop || !are_close(around[place - 1], around[place + 1]))) continue;
        const Point offset{offset_from_path(checked, around, place, true),
                           offset_from_path(checked, around, place, false)};
        if (offset == Point{}) continue;
        if (is_like_neighbours(checked, around[place - 1], frames[at], around[place + 1]))
            jumps.push_back({frames[at], offset});
    }
}

}  // namespace

void find_jitter(CheckedSprite& checked, const Animation& animation) {
    const std::vector<std::vector<int>> sequences = checked.sequences(animation);
    std::vector<Jump> jumps;
    for (const std::vector<int>& frames : sequences) follow_sequence(checked, animation.mode, frames, jumps);
    // What happens in row after row of a sheet is how the figure moves.
    if (sequences.size() > 1 && jumps.size() > 2) return;
    for (const auto& [frame, offset] : jumps) {
        std::vector<std::string> ways;
        if (offset.x != 0) ways.push_back(plural(std::abs(offset.x), "pixel") + (offset.x < 0 ? " left" : " right"));
        if (offset.y != 0) ways.push_back(plural(std::abs(offset.y), "pixel") + (offset.y < 0 ? " up" : " down"));
        checked.report(
            frame,
            fmt::format("frame {} of {} jumps {} and back", frame, checked.name_of(animation), join(ways, " and ")),
            "move it into line with its neighbours");
    }
}

}  // namespace celmill

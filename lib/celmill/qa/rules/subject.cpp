#include "celmill/qa/rules/subject.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "celmill/base/path.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

// Enough frames, from all along a sprite, to judge the whole by.
constexpr int sampled_frames = 32;

Rgba usual_background(const Sprite& sprite) {
    std::map<std::uint32_t, int> votes;
    const int step = sprite.frames.count() / sampled_frames + 1;
    for (int i = 0; i < sprite.frames.count(); i += step) ++votes[background_of(sprite.frames.at(i).pixels).bits()];
    return std::bit_cast<Rgba>(
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first);
}

Figure measure_figure(ImageView frame, Rgba background) {
    Figure figure{.digest = digest(frame)};
    std::int64_t sum_x = 0;
    std::int64_t sum_y = 0;
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            if (!stands_out(frame.at(x, y), background)) continue;
            ++figure.ink;
            sum_x += x;
            sum_y += y;
            figure.bounds = enclosing(figure.bounds, Rect{x, y, 1, 1});
        }
    }
    if (figure.ink == 0) return figure;
    figure.centre_x = static_cast<double>(sum_x) / static_cast<double>(figure.ink);
    figure.centre_y = static_cast<double>(sum_y) / static_cast<double>(figure.ink);
    return figure;
}

}  // namespace

Subject::Subject(const Sprite& checked, const QaOptions& qa_options, const DeviceOptions& device_options, Workers& pool)
    : sprite(checked),
      options(qa_options),
      device(device_options),
      workers(pool),
      background_(usual_background(checked)),
      frames_(checked.frames.count()),
      figures_(checked.frames.count()) {
    workers.for_each(count_of(figures_), [this](int frame) {
        frames_[frame] = sprite.frames.at(frame);
        figures_[frame] = measure_figure(pixels(frame), background_);
    });
    is_animated_ = sprite.origin.timed || looks_animated();
}

bool Subject::is_named_as_set() const {
    constexpr auto marks =
        std::to_array<std::string_view>({"font", "fonts", "glyphs", "digits", "numbers", "icons", "tile", "tiles",
                                         "tileset", "tilesheet", "tilemap", "terrain"});
    return has_word(marks);
}

bool Subject::has_word(std::span<const std::string_view> marks) const {
    const std::string name = fold_case(leaf_of(sprite.name));
    return std::ranges::any_of(words(name, " _-.()0123456789"),
                               [&](std::string_view word) { return std::ranges::count(marks, word) > 0; });
}

/// The share of two figures' ink that has the same colours, wherever they are.
double Subject::shared_colours(int a, int b) const {
    std::array<double, 512> surplus{};
    for (const auto& [frame, sign] : {std::pair{a, 1.0}, {b, -1.0}}) {
        const double share = sign / static_cast<double>(figures_[frame].ink);
        for (int y = 0; y < sprite.size().h; ++y) {
            for (const Rgba pixel : pixels(frame).row(y))
                surplus[pixel.r / 32 * 64 + pixel.g / 32 * 8 + pixel.b / 32] += is_ink(pixel) ? share : 0;
        }
    }
    return 1 - std::transform_reduce(surplus.begin(), surplus.end(), 0.0, std::plus(),
                                     [](double each) { return std::max(0.0, each); });
}

double Subject::likeness(int a, int b) const {
    const Point shift{static_cast<int>(std::lround(figures_[b].centre_x - figures_[a].centre_x)),
                      static_cast<int>(std::lround(figures_[b].centre_y - figures_[a].centre_y))};
    const Rect overlap = intersection(pixels(a).bounds(), Rect::at({-shift.x, -shift.y}, sprite.size()));
    std::int64_t both = 0;
    for (int y = overlap.y; y < overlap.bottom(); ++y) {
        for (int x = overlap.x; x < overlap.right(); ++x)
            both += is_ink(pixels(a).at(x, y)) && is_ink(pixels(b).at(x + shift.x, y + shift.y));
    }
    return static_cast<double>(both) / static_cast<double>(figures_[a].ink + figures_[b].ink - both);
}

bool Subject::looks_animated() const {
    constexpr int largest_tile = 64;
    constexpr std::size_t longest_effect = 24;
    constexpr double least_likeness = 0.4;
    std::vector<int> drawn;
    int filled = 0;
    for (int frame = 0; frame < count_of(figures_); ++frame) {
        if (figures_[frame].ink > 0) drawn.push_back(frame);
        filled += background_.a != 0 || figures_[frame].ink == sprite.size().area();
    }
    // Small squares with nothing clear around them are made to be laid side by side.
    const bool are_tiles = 2 * filled > count_of(figures_) && sprite.size().w == sprite.size().h &&
                           sprite.size().w <= largest_tile && background_.a != 0;
    constexpr auto motions =
        std::to_array<std::string_view>({"anim", "animation", "idle", "walk", "run", "jump", "attack"});
    if (drawn.size() < 2 || is_named_as_set()) return false;
    if (has_word(motions)) return true;
    if (are_tiles) return false;
    // An effect changes its shape with every frame, but it is short, and keeps its colours.
    const bool may_be_effect = drawn.size() <= longest_effect;
    std::vector<double> scores;
    for (std::size_t i = 1; i < drawn.size(); i += drawn.size() / sampled_frames + 1)
        scores.push_back(
            std::max(likeness(drawn[i - 1], drawn[i]), may_be_effect ? shared_colours(drawn[i - 1], drawn[i]) / 2 : 0));
    std::ranges::sort(scores);
    return scores[scores.size() / 2] >= least_likeness;
}

std::vector<std::vector<int>> Subject::sequences(const Animation& animation) const {
    const int columns = sprite.origin.columns;
    if (sprite.origin.timed || columns < 2 || columns >= sprite.frames.count()) return {animation.frames()};
    std::vector<std::vector<int>> rows(divide_up(sprite.frames.count(), columns));
    for (const int frame : animation.frames()) rows[frame / columns].push_back(frame);
    for (std::vector<int>& row : rows) {
        while (!row.empty() && figures_[row.back()].ink == 0) row.pop_back();
    }
    std::erase_if(rows, [](const std::vector<int>& row) { return row.empty(); });
    return rows;
}

std::string Subject::name_of(const Animation& animation) const {
    return animation.name == default_animation ? fmt::format("'{}'", sprite.name)
                                               : fmt::format("'{}' of '{}'", animation.name, sprite.name);
}

void Subject::report(std::optional<int> frame, std::string message, std::string hint) {
    findings_.push_back(sprite.about({.message = std::move(message), .hint = std::move(hint)}, frame));
}

}  // namespace celmill

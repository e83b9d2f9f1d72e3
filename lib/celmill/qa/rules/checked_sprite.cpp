#include "celmill/qa/rules/checked_sprite.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include <fmt/format.h>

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

}  // namespace

CheckedSprite::CheckedSprite(const Sprite& checked, const QaOptions& qa_options, const DeviceOptions& device_options,
                             Workers& pool)
    : sprite(checked),
      options(qa_options),
      device(device_options),
      workers(pool),
      background_(usual_background(checked)),
      figures_(checked.frames.count()) {
    workers.for_each(count_of(figures_), [this](int frame) {
        figures_[frame] = measure_figure(sprite.frames.at(frame).pixels, background_);
    });
    is_animated_ = sprite.origin.timed || looks_animated();
}

bool CheckedSprite::is_named_as_set() const {
    constexpr auto marks =
        std::to_array<std::string_view>({"font", "fonts", "glyphs", "digits", "numbers", "icons", "tile", "tiles",
                                         "tileset", "tilesheet", "tilemap", "terrain"});
    return has_word(marks);
}

bool CheckedSprite::has_word(std::span<const std::string_view> marks) const {
    const std::string name = fold_case(Path(sprite.name).filename().string());
    return std::ranges::any_of(words(name, " _-.()0123456789"),
                               [&](std::string_view word) { return std::ranges::count(marks, word) > 0; });
}

bool CheckedSprite::looks_animated() const {
    constexpr int largest_tile = 64;
    constexpr std::size_t longest_effect = 24;
    constexpr double least_likeness = 0.4;
    std::vector<int> drawn;
    int filled = 0;
    for (int frame = 0; frame < count_of(figures_); ++frame) {
        if (figures_[frame].area > 0) drawn.push_back(frame);
        filled += background_.a != 0 || figures_[frame].area == sprite.size().area();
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
    for (std::size_t i = 1; i < drawn.size(); i += drawn.size() / sampled_frames + 1) {
        const std::array frames{sprite.frames.at(drawn[i - 1]), sprite.frames.at(drawn[i])};
        const FigureView a{frames[0].pixels, figures_[drawn[i - 1]]};
        const FigureView b{frames[1].pixels, figures_[drawn[i]]};
        scores.push_back(
            std::max(likeness(a, b, background_), may_be_effect ? shared_colours(a, b, background_) / 2 : 0));
    }
    std::ranges::sort(scores);
    return scores[scores.size() / 2] >= least_likeness;
}

std::vector<std::vector<int>> CheckedSprite::sequences(const Animation& animation) const {
    const int columns = sprite.origin.columns;
    if (sprite.origin.timed || columns < 2 || columns >= sprite.frames.count()) return {animation.frames()};
    std::vector<std::vector<int>> rows(divide_up(sprite.frames.count(), columns));
    for (const int frame : animation.frames()) rows[frame / columns].push_back(frame);
    for (std::vector<int>& row : rows) {
        while (!row.empty() && figures_[row.back()].area == 0) row.pop_back();
    }
    std::erase_if(rows, [](const std::vector<int>& row) { return row.empty(); });
    return rows;
}

std::string CheckedSprite::name_of(const Animation& animation) const {
    return animation.name == default_animation ? fmt::format("'{}'", sprite.name)
                                               : fmt::format("'{}' of '{}'", animation.name, sprite.name);
}

void CheckedSprite::report(std::optional<int> frame, std::string message, std::string hint) {
    findings_.push_back(sprite.about({.message = std::move(message), .hint = std::move(hint)}, frame));
}

}  // namespace celmill

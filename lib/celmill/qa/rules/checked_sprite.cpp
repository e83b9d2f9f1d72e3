#include "celmill/qa/rules/checked_sprite.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "celmill/sprite/kind.h"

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

/// The frame after each row of the sheet. A single column is a strip, and has no rows.
std::vector<int> row_ends(const Sprite& sprite) {
    std::vector<int> ends = sprite.origin.row_lengths;
    if (std::ranges::all_of(ends, [](int length) { return length == 1; })) ends.clear();
    if (const int columns = sprite.origin.columns; ends.empty() && columns > 1)
        ends.assign(divide_up(sprite.frames.count(), columns), columns);
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    return ends;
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
    is_animated_ = kind_of(sprite) == SpriteKind::animation;
}

bool CheckedSprite::is_said_not_to_move() const {
    return (sprite.kind ? sprite.kind : kind_in_name(sprite.name)).value_or(SpriteKind::animation) !=
           SpriteKind::animation;
}

std::vector<std::vector<int>> CheckedSprite::sequences(const Animation& animation) const {
    const std::vector<int> ends = row_ends(sprite);
    if (sprite.origin.timed || ends.size() < 2) return {animation.frames()};
    std::vector<std::vector<int>> rows(ends.size() + 1);
    for (const int frame : animation.frames())
        rows[std::ranges::upper_bound(ends, frame) - ends.begin()].push_back(frame);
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

void CheckedSprite::start(Rule rule, const Animation* animation) {
    rule_ = rule;
    animation_ = animation;
}

void CheckedSprite::report(std::optional<int> frame, std::string message, std::string hint, Severity severity) {
    findings_.push_back(sprite.about({.severity = severity,
                                      .rule = rule_,
                                      .message = std::move(message),
                                      .hint = std::move(hint),
                                      .animation = animation_ != nullptr ? animation_->name : ""},
                                     frame));
}

CheckedSprite::Drawing CheckedSprite::drawing_of(int frame) const {
    if (frame >= count_of(sprite.origin.frames)) return {"", Rect{.x = frame}, 0};
    const FrameOrigin& origin = sprite.origin.frames[frame];
    // The frames of a GIF or a document have one file and no place in it, so their numbers stand for one.
    const Rect whole_file = sprite.origin.cell_from == CellFrom::series ? Rect{} : Rect{.x = frame};
    return {origin.file, origin.rect.value_or(whole_file), figures_[frame].area};
}

void CheckedSprite::report_picture(const Animation& animation, int frame, Severity severity, std::string message,
                                   std::string hint) {
    if (std::ranges::count(animation.allow, rule_) > 0) return;
    report(frame, std::move(message), std::move(hint), severity);
    findings_.back().animation = animation.name;
    const auto [known, is_new] = faulty_pictures_.try_emplace(drawing_of(frame), findings_.size() - 1);
    if (is_new) return;
    if (severity > findings_[known->second].severity) findings_[known->second] = std::move(findings_.back());
    findings_.pop_back();
}

Diagnostics CheckedSprite::take_findings() {
    faulty_pictures_.clear();
    return std::exchange(findings_, {});
}

}  // namespace celmill

#include "celmill/qa/rules/checked_sprite.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

// Enough frames, from all along a sprite, to judge the whole by.
constexpr int sampled_frames = 32;

Rgba usual_background(const Sprite& sprite) {
    std::vector<Rgba> backgrounds;
    const int step = sprite.frames.count() / sampled_frames + 1;
    for (int i = 0; i < sprite.frames.count(); i += step)
        backgrounds.push_back(background_of(sprite.frames.at(i).pixels));
    return commonest_colour(std::move(backgrounds));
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

bool CheckedSprite::is_stated_not_animated() const {
    return (sprite.kind ? sprite.kind : kind_in_name(sprite.name)).value_or(SpriteKind::animation) !=
           SpriteKind::animation;
}

std::vector<std::vector<int>> CheckedSprite::sequences(const Animation& animation) const {
    if (sprite.origin.timed) return {animation.frames()};
    std::vector<int> starts;
    for (const std::vector<int>& row : rows_of(sprite)) starts.push_back(row[0]);
    // A single column is a strip too.
    if (starts.size() < 2 || count_of(starts) == sprite.frames.count()) return {animation.frames()};

    std::vector<std::vector<int>> rows(starts.size());
    for (const int frame : animation.frames())
        rows[std::ranges::upper_bound(starts, frame) - starts.begin() - 1].push_back(frame);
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

int CheckedSprite::number_of(int frame) const {
    if (!sprite.origin.is_joined) return frame;
    int within = frame;
    for (const int length : sprite.origin.row_lengths) {
        if (within < length) return within;
        within -= length;
    }
    return frame;
}

std::string CheckedSprite::name_of_frame(int frame) const {
    for (const Animation& animation : sprite.animations) {
        if (sprite.origin.is_joined && std::ranges::count(animation.entries, frame, &Entry::frame) > 0)
            return fmt::format("frame {} of {}", number_of(frame), name_of(animation));
    }
    return fmt::format("frame {} of '{}'", frame, sprite.name);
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
    if (animation.allows(rule_)) return;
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

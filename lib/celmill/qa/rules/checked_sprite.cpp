// What the rules know of a sprite: its figures, what its animations show, and the findings so far.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/image/components.h"
#include "celmill/qa/rules/rules.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

int drawn_around(ImageView frame, Rgba background, Point at, int radius) {
    const Rect area = intersection(frame.bounds(), {at.x - radius, at.y - radius, 2 * radius + 1, 2 * radius + 1});
    int drawn = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) drawn += stands_out(frame.at(x, y), background);
    }
    return drawn;
}

/// `at` is drawn, and the pixel to its left is not.
bool starts_speck(ImageView frame, Rgba background, Point at) {
    constexpr int clear_radius = 3;
    if (at.y > 0 && stands_out(frame.at(at.x, at.y - 1), background)) return false;
    const int drawn = drawn_around(frame, background, at, 1);
    return drawn <= largest_speck && drawn_around(frame, background, at, clear_radius) == drawn;
}

Figure measure_figure(ImageView frame, Rgba background) {
    Figure figure{.digest = digest(frame), .is_flat = is_all(frame, frame.at(0, 0))};
    const auto is_drawn = [=](Rgba pixel) { return stands_out(pixel, background); };
    std::int64_t sum_x = 0;
    std::int64_t sum_y = 0;
    for (int y = 0; y < frame.h(); ++y) {
        for_each_drawn_run(frame, y, is_drawn, [&](Rect run) {
            figure.area += run.w;
            sum_x += std::int64_t{run.x + run.right() - 1} * run.w / 2;
            sum_y += std::int64_t{y} * run.w;
            figure.bounds = enclosing(figure.bounds, run);
            if (count_of(figure.specks) < most_specks && starts_speck(frame, background, {run.x, y}))
                figure.specks.push_back({run.x, y});
        });
    }
    if (figure.area == 0) return figure;
    figure.centre_x = static_cast<double>(sum_x) / static_cast<double>(figure.area);
    figure.centre_y = static_cast<double>(sum_y) / static_cast<double>(figure.area);
    return figure;
}

void measure_light(ImageView frame, Figure& figure) {
    for (int y = 0; y < frame.h(); ++y) {
        for (const Rgba pixel : frame.row(y)) {
            figure.alpha_sum += pixel.a;
            figure.light_sum += std::int64_t{pixel.a} * pixel.luma();
        }
    }
}

constexpr std::string_view steady_words = "idle stand walk run running";
constexpr std::string_view continuous_words = "walk run running sprint fly flying swim spin rotat";
constexpr std::string_view action_words =
    "attack atk slash stab swing punch kick bite shoot throw cast zap hit hurt damage stun "
    "charge dash dodge roll slide jump hop leap bounce fall land crouch duck knock shake die dies dying dead death "
    "explo destroy break spawn appear disappear vanish teleport grow shrink blink flash flicker";

/// A keyword of four letters or more may start a word, as in "walking" and "idleleft".
bool matches_keyword(std::string_view word, std::string_view keywords) {
    constexpr std::size_t shortest_stem = 4;
    return std::ranges::any_of(words(keywords), [&](std::string_view keyword) {
        return keyword.size() >= shortest_stem ? word.starts_with(keyword) : word == keyword;
    });
}

bool is_named_with(std::string_view keywords, const Sprite& sprite, const Animation& animation) {
    const std::string_view own_name = without_folder(sprite.name);
    return std::ranges::any_of(words_in_name(animation.name == default_animation ? own_name : animation.name),
                               [&](const std::string& word) { return matches_keyword(word, keywords); });
}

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

Activity activity_of(const Sprite& sprite, const Animation& animation) {
    if (is_named_with(steady_words, sprite, animation)) return Activity::steady;
    return animation.mode == Mode::once || is_named_with(action_words, sprite, animation) ? Activity::action
                                                                                          : Activity::unknown;
}

bool is_continuous(const Sprite& sprite, const Animation& animation) {
    return is_named_with(continuous_words, sprite, animation) && !is_named_with(action_words, sprite, animation);
}

std::set<int> frames_allowing(std::span<const Animation> animations, Rule rule) {
    std::set<int> frames;
    for (const Animation& animation : animations) {
        if (!animation.allows(rule)) continue;
        for (const Entry entry : animation.entries) frames.insert(entry.frame);
    }
    for (const Animation& animation : animations) {
        if (frames.empty() || animation.allows(rule)) continue;
        for (const Entry entry : animation.entries) frames.erase(entry.frame);
    }
    return frames;
}

CheckedSprite::CheckedSprite(const Sprite& checked, const QaOptions& qa_options, const DeviceOptions& device_options,
                             Workers& pool)
    : sprite(checked),
      options(qa_options),
      device(device_options),
      workers(pool),
      background_(usual_background(checked)),
      figures_(checked.frames.count()) {
    workers.for_each(count_of(figures_), [this](int frame) {
        const Frame decoded = sprite.frames.at(frame);
        figures_[frame] = measure_figure(decoded.pixels, background_);
        if (options.one_bit) measure_light(decoded.pixels, figures_[frame]);
    });
    is_animated_ = (sprite.origin.timed || !is_stated_not_animated()) && kind_of(sprite) == SpriteKind::animation;
}

bool CheckedSprite::is_stated_not_animated() const {
    if (const auto kind = sprite.kind ? sprite.kind : kind_in_name(sprite.name)) return kind != SpriteKind::animation;
    return is_unplayed();
}

bool CheckedSprite::is_unplayed() const {
    return sprite.origin.is_in_engine && !sprite.origin.timed && sprite.origin.cell_from != CellFrom::setting;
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

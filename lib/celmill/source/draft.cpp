#include "celmill/source/draft.h"

#include <algorithm>

#include <fmt/core.h>

#include "celmill/source/prepare.h"

namespace celmill {
namespace {

std::vector<int> all_frames(const Draft& draft) {
    return frame_range(0, count_of(draft.frames) - 1);
}

/// Plays `frames` as the art times them; where it does not, at the fallback rate.
Animation animate(const Draft& draft, std::string_view name, std::span<const int> frames, const Stated& fallback) {
    Animation animation{.name = std::string(name),
                        .entries = entries_of(frames),
                        .rate = first_of(draft.rate, fallback.fps).value_or(Rate())};
    validate(animation, count_of(draft.frames));
    if (!draft.delays.empty()) {
        std::vector<Delay> delays;
        for (const int frame : frames) delays.push_back(draft.delays[frame]);
        animation = timed_animation(frames, delays);
        animation.name = name;
    }
    animation.mode = fallback.mode.value_or(Mode::loop);
    return animation;
}

void limit_passes(Animation& animation, int passes, const Sprite& sprite, Diagnostics& diagnostics) {
    if (stop_after(animation, passes)) return;
    diagnostics.push_back(sprite.about(
        note(Rule::partly_read, fmt::format("'{}' plays {} times, which is read as a loop", animation.name, passes))));
}

std::vector<int> frames_of_row(const Draft& draft, const NamedAnimation& named, int row) {
    const Sprite& sprite = draft.sprite;
    const int columns = sprite.origin.columns > 0 ? sprite.origin.columns : count_of(draft.frames);
    const int rows = divide_up(count_of(draft.frames), columns);
    if (row >= rows) {
        fail(Rule::bad_frame,
             fmt::format("animation '{}' plays row {}, but the sheet has {}", named.name, row, plural(rows, "row")),
             "rows count from 0");
    }
    int last = std::min((row + 1) * columns, count_of(draft.frames)) - 1;
    while (last > row * columns && is_blank(draft.frames[last].pixels)) --last;
    return frame_range(row * columns, last);
}

/// A rate from the settings counts frames per second, so it replaces the art's own timing whole.
void overrule(Animation& animation, std::optional<Rate> fps, std::optional<Mode> mode) {
    if (fps) {
        animation.rate = *fps;
        for (Entry& entry : animation.entries) entry.hold = 1;
    }
    animation.mode = mode.value_or(animation.mode);
}

void add_named(Draft& draft, const NamedAnimation& named, const ReadOptions& options) {
    std::vector<Animation>& animations = draft.sprite.animations;
    auto own = std::ranges::find(animations, named.name, &Animation::name);
    if (own == animations.end() || named.row || !named.frames.empty()) {
        const std::vector<int> frames = named.row              ? frames_of_row(draft, named, *named.row)
                                        : named.frames.empty() ? all_frames(draft)
                                                               : named.frames;
        if (own == animations.end()) own = animations.emplace(own);
        *own = animate(draft, named.name, frames, options.fallback);
    }
    overrule(*own, first_of(named.fps, options.firm.fps), first_of(named.mode, options.firm.mode));
    if (named.holds.empty()) return;
    if (named.holds.size() != own->entries.size()) {
        fail(Rule::bad_frame,
             fmt::format("animation '{}' has {} for {}", named.name, plural(count_of(named.holds), "hold"),
                         plural(count_of(own->entries), "frame")),
             "give one hold for each frame");
    }
    for (std::size_t i = 0; i < named.holds.size(); ++i) own->entries[i].hold = named.holds[i];
}

void choose_animations(Draft& draft, const ReadOptions& options, Diagnostics& diagnostics) {
    Sprite& sprite = draft.sprite;
    const bool art_is_timed = !sprite.animations.empty() || !draft.delays.empty() || draft.rate;
    sprite.origin.timed = sprite.origin.timed || art_is_timed || options.firm.frames || !options.animations.empty();
    if (options.firm.frames) sprite.animations.clear();
    if (options.firm.frames || (sprite.animations.empty() && options.animations.empty())) {
        const std::vector<int> frames =
            first_of(options.firm.frames, options.fallback.frames).value_or(all_frames(draft));
        sprite.animations.push_back(animate(draft, default_animation, frames, options.fallback));
        if (!options.firm.mode && draft.plays > 0) {
            sprite.animations[0].mode = Mode::loop;
            limit_passes(sprite.animations[0], draft.plays, sprite, diagnostics);
        }
    }
    for (Animation& animation : sprite.animations) {
        if (std::ranges::find(options.animations, animation.name, &NamedAnimation::name) != options.animations.end())
            continue;
        overrule(animation, options.firm.fps, options.firm.mode);
    }
    for (const NamedAnimation& named : options.animations) add_named(draft, named, options);
    for (const Animation& animation : sprite.animations) validate(animation, count_of(draft.frames));
}

}  // namespace

void add_tags(Draft& draft, std::span<const Tag> tags, Diagnostics& diagnostics) {
    constexpr std::int64_t most_entries = std::int64_t{16} * limits::frames;
    std::vector<Animation>& animations = draft.sprite.animations;
    std::int64_t entries = 0;
    std::map<std::string, int> uses;
    for (const Tag& tag : tags) {
        // Aseprite lets tags share a name, or have none.
        const std::string name = unused_name(tag.name.empty() ? "tag" : tag.name, uses);
        Animation animation = animate(
            draft, name, tag.reversed ? frame_range(tag.last, tag.first) : frame_range(tag.first, tag.last), {});
        if (tag.pingpong) animation.mode = Mode::pingpong;
        limit_passes(animation, tag.passes, draft.sprite, diagnostics);
        entries += count_of(animation.entries);
        if (entries > most_entries) {
            fail(Rule::limit, fmt::format("the tags are over the limit of {} frames in all", most_entries),
                 "split the sprite");
        }
        animations.push_back(std::move(animation));
    }
}

int frames_needed(const ReadOptions& options) {
    int needed = 0;
    const auto include = [&](std::span<const int> frames) {
        if (!frames.empty()) needed = std::max(needed, std::ranges::max(frames) + 1);
    };
    if (const auto frames = first_of(options.firm.frames, options.fallback.frames)) include(*frames);
    for (const NamedAnimation& named : options.animations) include(named.frames);
    return needed;
}

Sprite finish(Draft draft, const ReadOptions& options, Diagnostics& diagnostics) {
    Sprite& sprite = draft.sprite;
    limits::check_frames("the sprite", count_of(draft.frames));
    for (const DraftFrame& frame : draft.frames) sprite.origin.frames.push_back({frame.file, frame.rect});
    pad_frames(draft, options, diagnostics);
    if (sprite.origin.grid.cell.w == 0) sprite.origin.grid.cell = draft.size();
    choose_animations(draft, options, diagnostics);
    scale_frames(draft, options);
    std::vector<Frame> frames;
    for (DraftFrame& frame : draft.frames) frames.push_back({frame.pixels, std::move(frame.owner)});
    sprite.frames = Frames(std::move(frames));

    sprite.pivot = first_of(options.firm.pivot, sprite.pivot, options.fallback.pivot);
    for (const Box& box : options.boxes) {
        std::erase_if(sprite.boxes, [&](const Box& own) { return own.name == box.name; });
        sprite.boxes.push_back(box);
    }
    return std::move(sprite);
}

}  // namespace celmill

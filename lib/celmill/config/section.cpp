#include "celmill/config/section.h"

#include <algorithm>
#include <utility>

namespace celmill {
namespace {

void take_back(std::string_view key, NamedAnimation& animation) {
    if (key == "frames") animation.frames.clear();
    if (key == "row") animation.row.reset();
    if (key == "column") animation.column.reset();
    if (key == "holds") animation.holds.clear();
    if (key == "fps") animation.fps.reset();
    if (key == "ms") animation.delays.clear();
    if (key == "mode") animation.mode.reset();
    if (key == "flip") animation.flip.reset();
    if (key == "events") animation.events.reset();
    if (key == "allow") animation.allow.clear();
}

/// A later section changes what it states of an animation, and keeps the rest.
void edit_animation(const AnimationEdit& edit, ReadOptions& options) {
    const NamedAnimation& later = edit.stated;
    std::erase(options.removed_animations, later.name);
    const auto known = std::ranges::find(options.animations, later.name, &NamedAnimation::name);
    if (edit.is_null) {
        if (known != options.animations.end()) options.animations.erase(known);
        return options.removed_animations.push_back(later.name);
    }
    if (known == options.animations.end()) return options.animations.push_back(later);
    NamedAnimation earlier = std::exchange(*known, later);
    for (const std::string& key : edit.null_keys) take_back(key, earlier);
    known->mode = first_of(later.mode, earlier.mode);
    known->flip = first_of(later.flip, earlier.flip);
    append(known->allow, std::move(earlier.allow));
    // Holds, events and lists of ms belong to the earlier frames, so new frames drop them.
    if (later.states_frames() && earlier.delays.size() > 1) earlier.delays.clear();
    if (!later.fps && later.delays.empty()) {
        known->fps = earlier.fps;
        known->delays = earlier.delays;
    }
    if (later.states_frames()) return;
    known->frames = earlier.frames;
    known->row = earlier.row;
    known->column = earlier.column;
    known->events = first_of(later.events, earlier.events);
    if (later.holds.empty() && later.delays.size() < 2) known->holds = earlier.holds;
}

}  // namespace

bool is_cut_key(std::string_view key) {
    return std::ranges::count(cut_keys, key) > 0;
}

bool has_setting(std::span<const Assignment> assignments, std::string_view name) {
    return std::ranges::count(assignments, find_setting(name), &Assignment::setting) > 0;
}

void apply_sections(std::span<const SpriteSection* const> sections, Settings& settings) {
    ReadOptions& read = settings.read;
    for (std::size_t i = 0; i < sections.size(); ++i) {
        const SpriteSection& section = *sections[i];
        const std::span later = sections.subspan(i + 1);
        const auto is_not_taken_back = [&](std::string_view key) {
            return std::ranges::none_of(
                later, [&](const SpriteSection* each) { return std::ranges::count(each->null_keys, key) > 0; });
        };
        for (const Assignment& assignment : section.assignments) {
            if (is_not_taken_back(assignment.setting->name)) apply(assignment, settings);
        }
        if (section.rects && is_not_taken_back("rects")) set_cut(settings, *section.rects);
        // To state a cut is to confirm it.
        const auto is_cut = [](const Assignment& each) { return is_cut_key(each.setting->name); };
        if (section.rects || std::ranges::any_of(section.assignments, is_cut)) read.is_unconfirmed = false;
        if (section.is_unconfirmed && is_not_taken_back("unconfirmed")) read.is_unconfirmed = *section.is_unconfirmed;

        if (section.used && is_not_taken_back("use") &&
            std::ranges::none_of(later, [](const SpriteSection* each) { return each->used.has_value(); })) {
            for (const AnimationEdit& edit : *section.used) edit_animation(edit, read);
        }
        if (is_not_taken_back("animations")) {
            for (const AnimationEdit& edit : section.animations) edit_animation(edit, read);
        }
        if (!is_not_taken_back("boxes")) continue;
        for (const std::string& name : section.null_boxes) {
            std::erase_if(read.boxes, [&](const Box& box) { return box.name == name; });
            read.removed_boxes.push_back(name);
        }
        append(read.boxes, section.boxes);
    }
}

}  // namespace celmill

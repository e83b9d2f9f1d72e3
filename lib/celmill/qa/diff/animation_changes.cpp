#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/diff/sprite_diff.h"

namespace celmill {
namespace {

/// The frames that an old animation played, by their new numbers.
std::vector<int> renumbered(const Animation& animation, const FrameMatch& match) {
    std::vector<int> frames = animation.frames();
    for (int& frame : frames) frame = match.new_of[frame];
    return frames;
}

/// How long each entry lasts, whatever steps it is stored in.
std::vector<double> entry_ms(const Animation& animation) {
    std::vector<double> lengths;
    for (const Entry entry : animation.entries)
        lengths.push_back(static_cast<double>(1000LL * entry.hold * animation.rate.den()) / animation.rate.num());
    return lengths;
}

/// Without the entries whose frames the other side lacks.
Animation with_matched_frames(Animation animation, std::span<const int> counterparts) {
    std::erase_if(animation.entries, [&](Entry entry) { return counterparts[entry.frame] == FrameMatch::none; });
    return animation;
}

bool is_even(const std::vector<double>& lengths) {
    return std::ranges::count(lengths, lengths[0]) == count_of(lengths);
}

/// "10 fps", or "100,100,250 ms".
std::string timing_text(const Animation& animation) {
    constexpr std::size_t most_listed = 12;
    const std::vector<double> lengths = entry_ms(animation);
    if (is_even(lengths)) return decimal(1000 / lengths[0], 3) + " fps";
    if (lengths.size() <= most_listed) return join(durations(animation.entries, animation.rate), ",") + " ms";
    return decimal(1000 * count_of(lengths) / asked_fps(animation), 1) + " ms in all";
}

std::optional<std::string> timing_change(const Animation& was, const Animation& now, const FrameMatch& match) {
    const std::vector<double> before = entry_ms(was);
    const std::vector<double> after = entry_ms(now);
    if (before == after || (is_even(before) && is_even(after) && before[0] == after[0])) return {};
    if (was.holds() == now.holds() && std::ranges::min(was.holds()) == 1 && was.rate.is_whole() && now.rate.is_whole())
        return fmt::format("timing changed from {} fps to {} fps", was.rate.num(), now.rate.num());
    if (before.size() != after.size()) {
        const std::vector<double> kept = entry_ms(with_matched_frames(was, match.new_of));
        if (!kept.empty() && kept == entry_ms(with_matched_frames(now, match.old_of))) return {};
    } else if (timing_text(was) == timing_text(now) || (!is_even(before) && !is_even(after))) {
        std::vector<int> entries;
        for (int i = 0; i < count_of(before); ++i) {
            if (before[i] != after[i]) entries.push_back(i);
        }
        if (entries.size() == 1)
            return fmt::format("timing of entry {} changed from {} to {} ms", entries[0], decimal(before[entries[0]]),
                               decimal(after[entries[0]]));
        if (timing_text(was) == timing_text(now)) return "timing changed in entries " + ranges_text(entries);
    }
    return fmt::format("timing changed from {} to {}", timing_text(was), timing_text(now));
}

std::optional<std::string> order_change(const Animation& was, const Animation& now, const FrameMatch& match) {
    if (renumbered(with_matched_frames(was, match.new_of), match) == with_matched_frames(now, match.old_of).frames())
        return {};
    const std::vector<int> frames = now.frames();
    if (was.frames() != frames)
        return fmt::format("order changed from {} to {}", ranges_text(was.frames()), ranges_text(frames));
    if (std::ranges::any_of(frames, [&](int frame) { return std::ranges::binary_search(match.reordered, frame); }))
        return {};
    // Frames were put in or taken out before them.
    return fmt::format("still plays frames {}, whose pictures have shifted", ranges_text(frames));
}

/// "'step' at entry 1, 'hit' at entry 3".
std::string events_text(const Animation& animation) {
    std::vector<std::string> texts;
    for (const Event& event : animation.events)
        texts.push_back(fmt::format("'{}' at entry {}", event.name, event.entry));
    return texts.empty() ? "none" : join(texts, ", ");
}

}  // namespace

std::string ranges_text(std::span<const int> frames) {
    constexpr std::size_t most_pieces = 12;
    std::vector<std::string> pieces;
    for (int first = 0, last = 0; first < count_of(frames); first = ++last) {
        if (pieces.size() == most_pieces)
            return fmt::format("{} and {} more", join(pieces, ","), frames.size() - first);
        while (last + 1 < count_of(frames) && frames[last + 1] == frames[last] + 1) ++last;
        pieces.push_back(first == last ? std::to_string(frames[first])
                                       : fmt::format("{}-{}", frames[first], frames[last]));
    }
    return join(pieces, ",");
}

std::vector<AnimationPair> pair_animations(const SpritePair& sprites, const FrameMatch& match) {
    std::map<std::string_view, const Animation*> left_over;
    if (sprites.before != nullptr) {
        for (const Animation& animation : sprites.before->animations) left_over[animation.name] = &animation;
    }
    std::vector<AnimationPair> pairs;
    if (sprites.after != nullptr) {
        for (const Animation& animation : sprites.after->animations) {
            AnimationPair& pair = pairs.emplace_back(AnimationPair{.after = animation});
            if (const auto was = left_over.extract(animation.name)) pair.before = *was.mapped();
        }
    }
    std::multimap<std::vector<int>, int> added;
    for (int i = 0; i < count_of(pairs); ++i) {
        if (!pairs[i].before) added.emplace(pairs[i].after->frames(), i);
    }
    for (const auto& [name, animation] : left_over) {
        const auto [same, last] = added.equal_range(renumbered(*animation, match));
        if (same == last) {
            pairs.push_back({.before = *animation});
        } else {
            pairs[same->second].before = *animation;
            added.erase(same);
        }
    }
    return pairs;
}

std::vector<Change> animation_changes(std::span<const AnimationPair> pairs, const FrameMatch& match) {
    std::vector<Change> changes;
    std::map<std::string, int> places;
    for (const AnimationPair& pair : pairs) {
        const auto add = [&](ChangeKind kind, const std::optional<std::string>& text) {
            if (!text) return;
            const auto [place, is_new] = places.try_emplace(*text, count_of(changes));
            if (is_new) changes.push_back({.kind = kind, .text = *text});
            changes[place->second].animations.push_back(pair.name());
        };
        const auto& [was, now] = pair;
        if (!was) add(ChangeKind::animation_added, "animation added");
        if (!now) add(ChangeKind::animation_removed, "animation removed");
        if (!was || !now) continue;
        if (was->name != now->name) add(ChangeKind::animation_renamed, "animation renamed from " + was->name);
        add(ChangeKind::order, order_change(*was, *now, match));
        add(ChangeKind::timing, timing_change(*was, *now, match));
        if (was->mode != now->mode)
            add(ChangeKind::timing, fmt::format("mode changed from {} to {}", name_of(was->mode), name_of(now->mode)));
        if (was->events != now->events)
            add(ChangeKind::events, fmt::format("events changed from {} to {}", events_text(*was), events_text(*now)));
    }
    std::ranges::stable_sort(changes, {}, &Change::kind);
    return changes;
}

}  // namespace celmill

#include "celmill/load/nested_tags.h"

#include <algorithm>
#include <utility>

#include "celmill/base/limits.h"
#include "celmill/sprite/animation.h"

namespace celmill {
namespace {

constexpr int deepest_tag = 64;

/// The `passes` of `NestedTags::play` for a cycle that can be looped.
constexpr int one_cycle = 0;

}  // namespace

bool NestedTags::Part::changes_playback() const {
    return tag->passes > 1 || (tag->pingpong && tag->passes == 0) || (is_reversed() && first != last);
}

NestedTags::Part NestedTags::part_of(const Tag& tag) {
    return {std::min(tag.first, tag.last), std::max(tag.first, tag.last), &tag};
}

NestedTags::NestedTags(std::span<const Tag> tags) : tags_(tags) {
    for (const Tag& tag : tags) sorted_.push_back(part_of(tag));
    if (std::ranges::none_of(sorted_, &Part::changes_playback)) sorted_.clear();
    std::ranges::stable_sort(sorted_, {}, [](const Part& part) { return std::pair{part.first, -part.last}; });
}

bool NestedTags::spend_step() {
    return --steps_left_ >= 0;
}

std::vector<NestedTags::Part> NestedTags::tags_inside(const Part& outer) {
    std::vector<Part> inside;
    for (auto each = std::ranges::lower_bound(sorted_, outer.first, {}, &Part::first);
         each != sorted_.end() && each->first <= outer.last && spend_step(); ++each) {
        const bool has_same_frames = each->first == outer.first && each->last == outer.last;
        if (has_same_frames ? each->tag > outer.tag && each->tag->passes > 1 : each->last <= outer.last)
            inside.push_back(*each);
    }
    return inside;
}

/// The outermost tags inside `outer`, and the frames between them. Tags that overlap each play whole.
std::vector<NestedTags::Part> NestedTags::parts_of(const Part& outer) {
    std::vector<Part> parts;
    int next = outer.first;
    const auto add_frames_before = [&](int end) {
        for (; next < end && spend_step(); ++next) parts.push_back({next, next});
    };
    for (const Part& inner : tags_inside(outer)) {
        if (inner.last < next) continue;
        add_frames_before(inner.first);
        parts.push_back(inner);
        next = inner.last + 1;
    }
    add_frames_before(outer.last + 1);
    return parts;
}

/// Appends to `frames_`. Returns false at a limit.
bool NestedTags::play(const Part& outer, bool mirrored, int passes, int depth) {
    const std::vector<Part> parts = parts_of(outer);
    if (steps_left_ < 0 || depth > deepest_tag) return false;
    const int count = count_of(parts);
    const bool turns = outer.tag->pingpong && count > 1;
    const bool loops = passes == one_cycle;
    if (loops) passes = turns ? 2 : 1;
    bool backwards = outer.is_reversed() != mirrored;
    for (int pass = 0; pass < passes; ++pass) {
        // A ping-pong does not play again the part that it turns on.
        const int skipped = turns && pass > 0 ? 1 : 0;
        for (int i = skipped; i < count - (loops ? skipped : 0); ++i) {
            if (!play_part(parts[backwards ? count - 1 - i : i], backwards, depth + 1)) return false;
        }
        if (outer.tag->pingpong) backwards = !backwards;
    }
    return true;
}

bool NestedTags::play_part(const Part& part, bool mirrored, int depth) {
    if (part.tag == nullptr) {
        frames_.push_back(part.first);
        return frames_.size() <= most_frames_;
    }
    return play(part, mirrored, part.tag->passes > 0 ? part.tag->passes : part.tag->pingpong ? 2 : 1, depth);
}

TagPlayback NestedTags::playback_of(int index) {
    using enum TagPlayback::Kind;
    const Part outer = part_of(tags_[index]);
    std::vector<Part> inside = tags_inside(outer);
    if (steps_left_ < 0) return {.kind = over_the_limit};
    std::erase_if(inside, [](const Part& inner) { return !inner.changes_playback(); });
    if (inside.empty()) return {};

    // Aseprite 1.3 loses the ping-pong's way back here. With no repeats, the file may well be from 1.2, which kept it.
    const auto is_at_an_end = [&](const Part& inner) { return inner.first == outer.first || inner.last == outer.last; };
    const auto is_counted = [](const Part& inner) { return inner.tag->passes > 0; };
    if (outer.tag->pingpong && !is_counted(outer) && std::ranges::none_of(inside, is_counted) &&
        std::ranges::any_of(inside, is_at_an_end))
        return {.kind = turns_in_tag};

    most_frames_ = std::min(most_repeated_entries + 2 * (outer.last - outer.first), limits::frames);
    const auto fits = [&](int passes) {
        frames_.clear();
        return play(outer, false, passes, 0);
    };
    if (is_counted(outer) && fits(outer.tag->passes)) return {unrolled, frames_, false};
    if (outer.tag->passes != 1 && fits(one_cycle)) return {unrolled, frames_, true};
    return {.kind = over_the_limit};
}

}  // namespace celmill

#include "celmill/qa/diff.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/qa/timeline_report.h"

namespace celmill {
namespace {

using Lines = std::vector<std::string>;

/// Calls `compare` for each name, with null for the side that lacks it.
template <class Item, class Compare>
void pair_by_name(std::span<const Item> before, std::span<const Item> after, Compare compare) {
    std::map<std::string_view, std::pair<const Item*, const Item*>> pairs;
    for (const Item& item : before) pairs[item.name].first = &item;
    for (const Item& item : after) pairs[item.name].second = &item;
    for (const auto& [name, pair] : pairs) compare(name, pair.first, pair.second);
}

/// The same durations, whatever steps they are stored in.
bool same_timing(const Animation& a, const Animation& b) {
    const auto seconds = [](Entry entry, Rate rate) {
        return static_cast<double>(std::int64_t{entry.hold} * rate.den()) / rate.num();
    };
    return std::ranges::equal(a.entries, b.entries,
                              [&](Entry x, Entry y) { return seconds(x, a.rate) == seconds(y, b.rate); });
}

void compare_frames(const Fingerprint& before, const Fingerprint& after, Lines& lines) {
    const int old_count = count_of(before.frames);
    const int new_count = count_of(after.frames);
    // What is equal at both ends is set aside, so that one frame put in does not make all the later ones differ.
    const int shorter = std::min(old_count, new_count);
    int start = 0;
    while (start < shorter && before.frames[start] == after.frames[start]) ++start;
    int tail = 0;
    while (start + tail < shorter && before.frames[old_count - 1 - tail] == after.frames[new_count - 1 - tail]) ++tail;
    for (int frame = start; frame < std::max(old_count, new_count) - tail; ++frame) {
        if (frame >= new_count - tail) {
            lines.push_back(fmt::format("- {}: frame {} removed ({})", before.name, frame, before.files[frame]));
        } else if (frame >= old_count - tail) {
            lines.push_back(fmt::format("+ {}: frame {} added ({})", after.name, frame, after.files[frame]));
        } else if (before.size == after.size && before.frames[frame] != after.frames[frame]) {
            lines.push_back(fmt::format("~ {}: frame {} changed ({})", after.name, frame, after.files[frame]));
        }
    }
}

/// "'step' at entry 1, 'hit' at entry 3".
std::string events_text(const Animation& animation) {
    std::vector<std::string> texts;
    for (const Event& event : animation.events)
        texts.push_back(fmt::format("'{}' at entry {}", event.name, event.entry));
    return texts.empty() ? "none" : join(texts, ", ");
}

void compare_animations(const Fingerprint& before, const Fingerprint& after, Lines& lines) {
    pair_by_name<Animation>(
        before.animations, after.animations, [&](std::string_view name, const Animation* was, const Animation* now) {
            const std::string what = fmt::format("{}: animation '{}'", after.name, name);
            if (now == nullptr) return lines.push_back(fmt::format("- {} removed", what));
            if (was == nullptr) return lines.push_back(fmt::format("+ {} added: {}", what, summary_of(*now)));
            if (summary_of(*was) != summary_of(*now)) {
                lines.push_back(fmt::format("~ {} was {}; now {}", what, summary_of(*was), summary_of(*now)));
            } else if (!same_timing(*was, *now)) {
                lines.push_back(fmt::format("~ {} had frames of {} ms; now {}", what,
                                            join(durations(was->entries, was->rate), ","),
                                            join(durations(now->entries, now->rate), ",")));
            }
            if (was->entries.size() == now->entries.size() && was->frames() != now->frames()) {
                lines.push_back(fmt::format("~ {} played frames {}; now {}", what, join(was->frames(), ","),
                                            join(now->frames(), ",")));
            }
            if (was->events != now->events)
                lines.push_back(
                    fmt::format("~ {}: the events were {}; now {}", what, events_text(*was), events_text(*now)));
        });
}

Lines geometry_changes(const FrameGeometry& before, const FrameGeometry& after) {
    Lines changes;
    const auto pivot = [](const FrameGeometry& geometry) {
        return geometry.pivot ? fmt::format("{},{}", geometry.pivot->x, geometry.pivot->y) : "none";
    };
    if (before.pivot != after.pivot)
        changes.push_back(fmt::format("the pivot was {}; now {}", pivot(before), pivot(after)));
    pair_by_name<Box>(before.boxes, after.boxes, [&](std::string_view name, const Box* was, const Box* now) {
        const auto place = [](const Box* box) { return box != nullptr ? to_text(box->rect) : "none"; };
        if (place(was) != place(now))
            changes.push_back(fmt::format("box '{}' was {}; now {}", name, place(was), place(now)));
    });
    return changes;
}

void compare_geometry(const Fingerprint& before, const Fingerprint& after, Lines& lines) {
    const Lines shared = geometry_changes(before.geometry, after.geometry);
    for (const std::string& change : shared) lines.push_back(fmt::format("~ {}: {}", after.name, change));
    if (before.frame_geometry.empty() && after.frame_geometry.empty()) return;
    const std::set<std::string> reported(shared.begin(), shared.end());
    const auto of_frame = [](const Fingerprint& sprite, int frame) -> const FrameGeometry& {
        return sprite.frame_geometry.empty() ? sprite.geometry : sprite.frame_geometry[frame];
    };
    for (int frame = 0; frame < std::min(count_of(before.frames), count_of(after.frames)); ++frame) {
        for (const std::string& change : geometry_changes(of_frame(before, frame), of_frame(after, frame))) {
            if (!reported.contains(change))
                lines.push_back(fmt::format("~ {}: in frame {}, {}", after.name, frame, change));
        }
    }
}

}  // namespace

Fingerprint::Fingerprint(const Sprite& sprite, Workers& workers)
    : name(sprite.name),
      size(sprite.size()),
      frames(sprite.frames.count()),
      animations(sprite.animations),
      geometry{sprite.pivot, sprite.boxes} {
    for (int frame = 0; frame < count_of(sprite.frame_geometry); ++frame)
        frame_geometry.push_back(sprite.geometry_of(frame));
    workers.for_each(count_of(frames), [&](int index) { frames[index] = digest(sprite.frames.at(index).pixels); });
    for (const FrameOrigin& frame : sprite.origin.frames) files.push_back(frame.file);
}

std::vector<std::string> differences(std::span<const Fingerprint> before, std::span<const Fingerprint> after) {
    Lines lines;
    pair_by_name(before, after, [&](std::string_view name, const Fingerprint* was, const Fingerprint* now) {
        if (now == nullptr) return lines.push_back(fmt::format("- {}: sprite removed", name));
        if (was == nullptr)
            return lines.push_back(fmt::format("+ {}: sprite added, {} of {}", name,
                                               plural(count_of(now->frames), "frame"), to_text(now->size)));
        if (was->size != now->size)
            lines.push_back(fmt::format("~ {}: the size was {}; now {}", name, to_text(was->size), to_text(now->size)));
        compare_frames(*was, *now, lines);
        compare_animations(*was, *now, lines);
        compare_geometry(*was, *now, lines);
    });
    return lines;
}

}  // namespace celmill

#include "celmill/qa/diff/sprite_diff.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/image/image.h"
#include "celmill/image/transform.h"
#include "celmill/sprite/tile_map.h"

namespace celmill {
namespace {

/// How one picture became another.
struct PixelChange {
    ChangeKind kind = ChangeKind::pixels;              ///< or moved, mirrored or recoloured
    std::int64_t pixels = 0;                           ///< that differ
    Point offset;                                      ///< of a move
    bool is_cut_off = false;                           ///< the move took part of the drawing past the edge
    std::optional<std::pair<Rgba, Rgba>> only_colour;  ///< old and new, if a recolouring replaced just one
    std::vector<Rect> areas;
};

/// Clear outside the picture.
Rgba visible_at(ImageView image, int x, int y) {
    if (x < 0 || y < 0 || x >= image.w() || y >= image.h() || image.at(x, y).a == 0) return {};
    return image.at(x, y);
}

/// Whether `holds(x, y)` for every pixel of `area`. Stops at the first that fails.
bool holds_throughout(Rect area, auto holds) {
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            if (!holds(x, y)) return false;
        }
    }
    return true;
}

std::int64_t count_pixels(Rect area, auto counts) {
    std::int64_t count = 0;
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) count += counts(x, y) ? 1 : 0;
    }
    return count;
}

std::int64_t count_visible(ImageView image) {
    return count_pixels(image.bounds(), [&](int x, int y) { return image.at(x, y).a != 0; });
}

/// A drawing that the frame's edge cuts still has its far side, so each side of its box suggests an offset.
bool find_move(ImageView before, ImageView after, PixelChange& change) {
    const Rect was = content_bounds(before);
    const Rect now = content_bounds(after);
    if (was.empty() || now.empty()) return false;
    for (const int dy : std::set{now.y - was.y, now.bottom() - was.bottom(), 0}) {
        for (const int dx : std::set{now.x - was.x, now.right() - was.right(), 0}) {
            const Rect moved{was.x + dx, was.y + dy, was.w, was.h};
            const auto agrees = [&](int x, int y) {
                return visible_at(after, x, y) == visible_at(before, x - dx, y - dy);
            };
            if ((dx == 0 && dy == 0) || !holds_throughout(enclosing(now, intersection(moved, after.bounds())), agrees))
                continue;
            if (2 * count_visible(after) <= count_visible(before)) return false;
            change.offset = {dx, dy};
            change.is_cut_off = !after.bounds().contains(moved);
            return true;
        }
    }
    return false;
}

/// The shape is the same, and each old colour became one new colour wherever it was.
bool find_recolouring(ImageView before, ImageView after, PixelChange& change) {
    constexpr std::size_t most_colours = 1 << 18;
    std::unordered_map<std::uint32_t, Rgba> colours;
    const bool is_mapped = holds_throughout(Rect::at({}, enclosing(before.size(), after.size())), [&](int x, int y) {
        const Rgba was = visible_at(before, x, y);
        const Rgba now = visible_at(after, x, y);
        return was.a == now.a && colours.try_emplace(was.bits(), now).first->second == now &&
               colours.size() <= most_colours;
    });
    if (!is_mapped) return false;
    std::erase_if(colours, [](const auto& each) { return each.first == each.second.bits(); });
    // Where each pixel has a colour of its own, any edit would look like a recolouring.
    if (change.pixels < 2 * count_of(colours) && 2 * change.pixels < count_visible(after)) return false;
    if (colours.size() == 1)
        change.only_colour = {std::bit_cast<Rgba>(colours.begin()->first), colours.begin()->second};
    return true;
}

/// Joins `area` with those of `areas` that are within `gap` of it.
void add_area(std::vector<Rect>& areas, Rect area, int gap) {
    const auto is_near = [&](Rect other) {
        return !intersection(other, {area.x - gap, area.y - gap, area.w + 2 * gap, area.h + 2 * gap}).empty();
    };
    for (auto other = std::ranges::find_if(areas, is_near); other != areas.end();
         other = std::ranges::find_if(areas, is_near)) {
        area = enclosing(area, *other);
        areas.erase(other);
    }
    areas.push_back(area);
}

/// How many pixels differ, and where. Pictures of two sizes are compared with their top left corners together.
PixelChange find_differences(ImageView before, ImageView after) {
    const Rect whole = Rect::at({}, enclosing(before.size(), after.size()));
    // It grows with the picture, so that there are never many areas.
    const int gap = std::max({8, whole.w / 32, whole.h / 32});
    PixelChange change;
    for (int top = 0; top < whole.h; top += gap) {
        for (int left = 0; left < whole.w; left += gap) {
            Rect area;
            change.pixels += count_pixels(intersection(whole, {left, top, gap, gap}), [&](int x, int y) {
                const bool differs = visible_at(before, x, y) != visible_at(after, x, y);
                if (differs) area = enclosing(area, {x, y, 1, 1});
                return differs;
            });
            if (!area.empty()) add_area(change.areas, area, gap);
        }
    }
    return change;
}

PixelChange compare_pixels(ImageView before, ImageView after) {
    PixelChange change = find_differences(before, after);
    if (change.pixels == 0) return change;
    if (find_move(before, after, change)) {
        change.kind = ChangeKind::moved;
    } else if (before.size() == after.size() && same_pixels(flipped(before, true, false), after)) {
        change.kind = ChangeKind::mirrored;
    } else if (find_recolouring(before, after, change)) {
        change.kind = ChangeKind::recoloured;
    }
    return change;
}

/// The pixels that differ, in bright colours over a dim copy of the rest: green for those that appeared, red for
/// those that went, and pink for the others. It is opaque, and large enough for both.
Image changed_pixels(ImageView before, ImageView after) {
    Image marks = Image::unfilled(enclosing(before.size(), after.size()));
    for (int y = 0; y < marks.h(); ++y) {
        for (int x = 0; x < marks.w(); ++x) {
            const Rgba was = visible_at(before, x, y);
            const Rgba now = visible_at(after, x, y);
            const int dim = now.a * (40 + now.luma() / 4) / 255;
            marks.at(x, y) = was == now   ? rgba(16 + dim, 17 + dim, 24 + dim)
                             : was.a == 0 ? rgb(0x6FDC8C)
                             : now.a == 0 ? rgb(0xFF5648)
                                          : rgb(0xFF7AD9);
        }
    }
    return marks;
}

/// Past this many different moves, or values of one box, the frames are reported as one change.
constexpr int most_variants = 3;

/// "frame 2", "frames 0-3,7", or "all 6 frames".
std::string frames_text(std::span<const int> frames, int total) {
    if (frames.size() == 1) return fmt::format("frame {}", frames[0]);
    return count_of(frames) == total ? fmt::format("all {} frames", total) : "frames " + ranges_text(frames);
}

/// " in frame 2", or nothing if the sprite has no other.
std::string in_frames(std::span<const int> frames, int total) {
    return total == 1 ? "" : " in " + frames_text(frames, total);
}

std::vector<int> unmatched(std::span<const int> counterparts) {
    std::vector<int> frames;
    for (int frame = 0; frame < count_of(counterparts); ++frame) {
        if (counterparts[frame] == FrameMatch::none) frames.push_back(frame);
    }
    return frames;
}

void add_frame_list_changes(SpriteDiff& diff) {
    const auto add = [&](ChangeKind kind, const std::vector<int>& frames, std::string_view verb) {
        if (!frames.empty()) diff.changes.push_back({kind, fmt::format("{} {}", frames_text(frames, 0), verb), frames});
    };
    add(ChangeKind::frames_added, unmatched(diff.match.old_of), "added");
    add(ChangeKind::frames_removed, unmatched(diff.match.new_of), "removed");
    add(ChangeKind::reordered, diff.match.reordered, "reordered");
}

std::string hex_text(Rgba colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b);
}

/// Leaves out the frames and the count of pixels, so that equal changes can be grouped.
Change change_of(const PixelChange& found) {
    if (found.kind != ChangeKind::moved) return {found.kind, std::string(name_of(found.kind))};
    const std::string_view cut = found.is_cut_off ? " and cut off at the edge" : "";
    return {.kind = ChangeKind::moved,
            .text = fmt::format("moved by {},{}{}", found.offset.x, found.offset.y, cut),
            .offset = found.offset};
}

void add_pixel_changes(const SpritePair& pair, SpriteDiff& diff, Workers& workers) {
    const int total = count_of(diff.match.old_of);
    std::vector<PixelChange> found(total);
    workers.for_each(total, [&](int now) {
        const int was = diff.match.old_of[now];
        if (was != FrameMatch::none && pair.before->frames[was] != pair.after->frames[now])
            found[now] = compare_pixels(diff.before->frames.at(was).pixels, diff.after->frames.at(now).pixels);
    });
    std::set<Point> offsets;
    for (const PixelChange& each : found) {
        if (each.kind == ChangeKind::moved) offsets.insert(each.offset);
    }
    std::map<std::pair<ChangeKind, std::string>, Change> groups;
    for (int frame = 0; frame < total; ++frame) {
        if (found[frame].pixels == 0) continue;
        diff.areas[frame] = found[frame].areas;
        Change change = change_of(found[frame]);
        if (change.offset && count_of(offsets) > most_variants)
            change = {ChangeKind::moved, "moved by various amounts"};
        Change& group = groups.try_emplace({change.kind, change.text}, change).first->second;
        group.frames.push_back(frame);
        group.pixels += found[frame].pixels;
    }
    for (auto& [key, change] : groups) {
        const auto colour = found[change.frames[0]].only_colour;
        if (colour && std::ranges::all_of(change.frames, [&](int frame) { return found[frame].only_colour == colour; }))
            change.text += fmt::format(" from {} to {}", hex_text(colour->first), hex_text(colour->second));
        if (change.kind == ChangeKind::pixels) {
            change.text = plural(change.pixels, "pixel") + " changed" + in_frames(change.frames, total);
        } else if (total > 1) {
            change.text = frames_text(change.frames, total) + " " + change.text;
        }
        diff.changes.push_back(std::move(change));
    }
}

/// The old and the new value of the pivot and of each box, where they differ.
using GeometryValues = std::map<std::string, std::pair<std::string, std::string>>;

GeometryValues changed_geometry(const FrameGeometry& before, const FrameGeometry& after) {
    GeometryValues values;
    const auto value_of = [&](const std::string& subject) -> auto& {
        return values.try_emplace(subject, "none", "none").first->second;
    };
    if (before.pivot) value_of("pivot").first = fmt::format("{},{}", before.pivot->x, before.pivot->y);
    if (after.pivot) value_of("pivot").second = fmt::format("{},{}", after.pivot->x, after.pivot->y);
    for (const Box& box : before.boxes) value_of("box '" + box.name + "'").first = to_text(box.rect);
    for (const Box& box : after.boxes) value_of("box '" + box.name + "'").second = to_text(box.rect);
    std::erase_if(values, [](const auto& each) { return each.second.first == each.second.second; });
    return values;
}

void add_geometry_changes(const SpritePair& pair, SpriteDiff& diff) {
    const int total = count_of(diff.match.old_of);
    const int matched = total - count_of(unmatched(diff.match.old_of));
    std::map<std::string, std::map<std::string, std::vector<int>>> subjects;
    for (int now = 0; now < total; ++now) {
        const int was = diff.match.old_of[now];
        if (was == FrameMatch::none || pair.before->geometry_of(was) == pair.after->geometry_of(now)) continue;
        for (const auto& [subject, values] :
             changed_geometry(pair.before->geometry_of(was), pair.after->geometry_of(now)))
            subjects[subject][fmt::format(" from {} to {}", values.first, values.second)].push_back(now);
    }
    // Every frame may override the sprite's own.
    for (const auto& [subject, values] : changed_geometry(pair.before->geometry, pair.after->geometry)) {
        if (!subjects.contains(subject))
            subjects[subject].try_emplace(fmt::format(" from {} to {}", values.first, values.second));
    }
    for (auto& [subject, variants] : subjects) {
        if (count_of(variants) > most_variants) {
            std::set<int> all;
            for (const auto& [how, frames] : variants) all.insert(frames.begin(), frames.end());
            variants = {{"", std::vector(all.begin(), all.end())}};
        }
        for (auto& [how, frames] : variants) {
            if (count_of(frames) == matched) frames.clear();
            diff.changes.push_back(
                {subject == "pivot" ? ChangeKind::pivot : ChangeKind::box,
                 fmt::format("{} changed{}{}", subject, how, frames.empty() ? "" : in_frames(frames, total)), frames});
        }
    }
}

void name_animations(const SpriteDiff& diff, Change& change) {
    for (const AnimationPair& pair : diff.animations) {
        const std::optional<Animation>& animation =
            change.kind == ChangeKind::frames_removed ? pair.before : pair.after;
        const auto is_changed = [&](Entry entry) { return std::ranges::binary_search(change.frames, entry.frame); };
        if (animation && std::ranges::any_of(animation->entries, is_changed)) change.animations.push_back(pair.name());
    }
}

Change whole_sprite_change(const SpriteDiff& diff) {
    const Sprite& sprite = diff.sprite();
    const ChangeKind kind = diff.after ? ChangeKind::added : ChangeKind::removed;
    Change change{kind, fmt::format("{}, {} of {}", name_of(kind), plural(sprite.frames.count(), "frame"),
                                    to_text(sprite.size()))};
    for (const Animation& animation : sprite.animations) change.animations.push_back(animation.name);
    return change;
}

/// The whole map as it starts, with a box for each object that the `other` side lacks.
std::optional<Sprite> map_still(const std::optional<Sprite>& side, const std::optional<Sprite>& other) {
    if (!side) return {};
    // Both sides are shrunk alike, so that they can be compared, and in little memory.
    constexpr std::int64_t most_pixels = 1 << 24;
    const auto size_of = [](const Sprite& sprite) { return sprite.map->size_in_pixels(sprite.size()); };
    const std::int64_t pixels = enclosing(size_of(*side), size_of(other ? *other : *side)).area();
    int divisor = 1;
    while (pixels / divisor / divisor > most_pixels) divisor *= 2;
    Sprite tiles = *side;
    for (Animation& animation : tiles.animations) animation.entries.resize(1);
    Sprite whole = as_whole_picture(std::move(tiles), divisor);
    if (!other) return whole;
    std::set<std::pair<std::string_view, Rect>> kept;
    for (const MapObject& object : other->map->objects) kept.emplace(object.name, object.rect);
    for (const MapObject& object : side->map->objects) {
        const auto [x, y, w, h] = object.rect;
        if (!kept.contains({object.name, object.rect}))
            whole.boxes.push_back({object.name, {x / divisor, y / divisor, w / divisor, h / divisor}});
    }
    return whole;
}

}  // namespace

bool may_differ(const SpritePair& pair) {
    if (pair.before == nullptr || pair.after == nullptr) return true;
    const Fingerprint& was = *pair.before;
    const Fingerprint& now = *pair.after;
    if (was.name != now.name || was.size != now.size || was.frames != now.frames) return true;
    SpriteDiff diff{.match = match_frames(was.frames, now.frames), .changes = table_changes(pair)};
    add_geometry_changes(pair, diff);
    return !diff.changes.empty() || !animation_changes(pair_animations(pair, diff.match), diff.match).empty();
}

SpriteDiff compare_sprites(const SpritePair& pair, std::optional<Sprite> before, std::optional<Sprite> after,
                           Workers& workers) {
    const auto digests = [](const Fingerprint* side) {
        return side != nullptr ? std::span(side->frames) : std::span<const std::uint64_t>();
    };
    SpriteDiff diff{std::move(before), std::move(after), match_frames(digests(pair.before), digests(pair.after))};
    diff.animations = pair_animations(pair, diff.match);
    if (!diff.before || !diff.after) {
        diff.changes.push_back(whole_sprite_change(diff));
        return diff;
    }
    if (pair.before->name != pair.after->name)
        diff.changes.push_back({ChangeKind::renamed, "renamed from " + pair.before->name});
    if (pair.before->size != pair.after->size)
        diff.changes.push_back({ChangeKind::resized, fmt::format("resized from {} to {}", to_text(pair.before->size),
                                                                 to_text(pair.after->size))});
    add_frame_list_changes(diff);
    add_pixel_changes(pair, diff, workers);
    add_geometry_changes(pair, diff);
    for (Change& change : diff.changes) name_animations(diff, change);
    append(diff.changes, animation_changes(diff.animations, diff.match));
    append(diff.changes, table_changes(pair));
    std::ranges::stable_sort(diff.changes, {}, &Change::kind);
    return diff;
}

Frames changed_frames(const SpriteDiff& diff) {
    const Size size = enclosing(diff.before->size(), diff.after->size());
    return {diff.after->frames.count(), size,
            [before = diff.before->frames, after = diff.after->frames, old_of = diff.match.old_of](int now) {
                const Frame was =
                    old_of[now] == FrameMatch::none ? Frame::of(Image(before.size())) : before.at(old_of[now]);
                return Frame::of(changed_pixels(was.pixels, after.at(now).pixels));
            }};
}

std::vector<SpriteDiff> shown_diffs(const SpriteDiff& diff) {
    if ((diff.before && !diff.before->map) || (diff.after && !diff.after->map)) return {diff};
    SpriteDiff map{map_still(diff.before, diff.after), map_still(diff.after, diff.before)};
    const auto still_of = [](const std::optional<Sprite>& side) {
        return side ? std::optional(side->animations[0]) : std::nullopt;
    };
    map.animations = {{still_of(map.before), still_of(map.after)}};
    if (!map.before || !map.after) {
        (map.after ? map.match.old_of : map.match.new_of) = {FrameMatch::none};
        map.changes = {whole_sprite_change(map)};
        return {map};
    }
    map.match = {{0}, {0}};
    map.areas[0] = find_differences(map.before->frames.at(0).pixels, map.after->frames.at(0).pixels).areas;
    SpriteDiff tiles = diff;
    tiles.changes.clear();
    tiles.after->name += " (tiles)";
    for (const Change& change : diff.changes) {
        if (change.kind == ChangeKind::map) {
            map.changes.push_back({change.kind, change.text, {0}});
        } else {
            (change.kind == ChangeKind::renamed ? map : tiles).changes.push_back(change);
        }
    }
    // Tiles are numbered in the order of their use, so a changed cell reorders them.
    if (!map.changes.empty())
        std::erase_if(tiles.changes, [](const Change& change) { return change.kind == ChangeKind::reordered; });
    if (map.changes.empty() && !map.areas[0].empty()) map.changes = {{ChangeKind::map, "its tiles changed", {0}}};
    std::vector<SpriteDiff> shown{std::move(map), std::move(tiles)};
    std::erase_if(shown, [](const SpriteDiff& each) { return each.changes.empty(); });
    return shown;
}

}  // namespace celmill

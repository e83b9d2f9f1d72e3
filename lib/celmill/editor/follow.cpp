// Keeps what names frames, or places in them, on the same art when a sheet is cut in another way.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/glob.h"
#include "celmill/base/json.h"
#include "celmill/config/project_file.h"
#include "celmill/editor/draft.h"
#include "celmill/load/steps.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill::editor {
namespace {

/// Where a frame lies in its file.
struct CutFrame {
    std::string file;
    Rect rect;
    Rect padded;  ///< `rect`, with the padding that makes it as large as the other frames
    Size scaled;  ///< what a pivot and boxes count in
};

std::vector<CutFrame> cut_frames_of(const Sprite& sprite, const SpritePlan& plan) {
    Size largest;
    for (const FrameOrigin& each : sprite.origin.frames) largest = enclosing(largest, each.size);
    const auto* cut = std::get_if<RegionCut>(&plan.cut);
    std::vector<CutFrame> frames;
    for (const FrameOrigin& each : sprite.origin.frames) {
        const Rect rect = each.rect.value_or(Rect::at({}, each.size));
        const Point inset = anchored(each.size, largest, plan.settings->read.anchor);
        const Point trim =
            cut != nullptr && frames.size() < cut->regions.size() ? cut->regions[frames.size()].offset : Point();
        const Point corner{rect.x - inset.x - trim.x, rect.y - inset.y - trim.y};
        frames.push_back({each.file, rect, Rect::at(corner, largest), sprite.size()});
    }
    return frames;
}

Point corner_of_region(const ReadOptions& read) {
    return read.open.region.value_or(Rect()).origin();
}

/// The one frame of a sprite that is a named rectangle.
CutFrame cut_frame_of_part(const ReadOptions& read, Rect rect) {
    const Point corner = corner_of_region(read);
    rect = Rect::at({corner.x + rect.x, corner.y + rect.y}, rect.size());
    return {{}, rect, rect, scaled_and_fitted(rect.size(), read)};
}

/// The same for all of them, which lie in `file`.
std::vector<CutFrame> cut_frames_of_parts(const ReadOptions& read, const std::string& file) {
    std::vector<CutFrame> parts;
    for (const Box& part : read.named_rects()->rects())
        parts.emplace_back(cut_frame_of_part(read, part.rect)).file = file;
    return parts;
}

struct FrameMatch {
    int frame = -1;        ///< negative if no frame shows the art
    bool is_whole = true;  ///< it shows much the same art, and not a part of it, or other art too
};

/// Finds the new frame that shows the most of an old frame's art.
class FrameMatcher {
public:
    /// Borrows the frames. With no `sheet`, every pixel counts as art.
    FrameMatcher(std::span<const CutFrame> before, std::span<const CutFrame> after, std::optional<Frame> sheet)
        : before_(before), after_(after), sheet_(std::move(sheet)) {
        for (const CutFrame& each : before) old_places_.emplace(each.file, each.rect);
        for (int i = 0; i < count_of(after); ++i) by_top_.emplace(std::pair(after[i].file, after[i].rect.y), i);
    }

    FrameMatch operator()(int frame) const {
        const CutFrame& old = before_[frame];
        if (frame < count_of(after_) && after_[frame].file == old.file && after_[frame].rect == old.rect)
            return {frame};
        const std::int64_t art = art_in(old.rect);
        // A blank frame is matched by its place alone.
        const auto weight = [&](Rect rect) { return art > 0 ? art_in(rect) : rect.size().area(); };
        FrameMatch best;
        std::tuple<std::int64_t, std::int64_t> best_score;
        const auto end = by_top_.lower_bound({old.file, old.rect.bottom()});
        for (auto each = by_top_.lower_bound({old.file, old.rect.y - after_[0].padded.h}); each != end; ++each) {
            const Rect rect = after_[each->second].rect;
            if (rect == old.rect) return {each->second};
            const Rect both = intersection(rect, old.rect);
            // A frame that was there before does not stand in for one that was removed.
            if (both.empty() || old_places_.contains({old.file, rect})) continue;
            const std::int64_t shared = weight(both);
            const auto [least, most] = std::minmax({weight(old.rect), weight(rect)});
            const std::tuple score(shared, -most);
            if (shared == 0 || 2 * shared < least || score <= best_score) continue;
            best = {each->second, art > 0 ? 4 * shared >= 3 * most : art_in(rect) == 0};
            best_score = score;
        }
        return best;
    }

private:
    std::int64_t art_in(Rect rect) const {
        if (!sheet_) return rect.size().area();
        const auto [known, is_new] = art_.try_emplace(rect, 0);
        const Rect inside = intersection(rect, sheet_->pixels.bounds());
        for (int y = inside.y; is_new && y < inside.bottom(); ++y) {
            for (int x = inside.x; x < inside.right(); ++x) known->second += sheet_->pixels.at(x, y).a > 0 ? 1 : 0;
        }
        return known->second;
    }

    std::span<const CutFrame> before_;
    std::span<const CutFrame> after_;
    std::optional<Frame> sheet_;
    std::set<std::pair<std::string, Rect>> old_places_;
    std::multimap<std::pair<std::string, int>, int> by_top_;
    mutable std::map<Rect, std::int64_t> art_;
};

/// What the settings give in pixels. A pivot such as "bottom" goes with the frame.
FrameGeometry stated_geometry(const ReadOptions& read) {
    const std::optional<Pivot> pivot = first_of(read.overrides.pivot, read.defaults.pivot);
    const Point* point = pivot ? std::get_if<Point>(&*pivot) : nullptr;
    return {point != nullptr ? std::optional(*point) : std::nullopt, read.boxes};
}

FrameGeometry on_same_art(FrameGeometry geometry, const CutFrame& from, const CutFrame& to) {
    return moved(std::move(geometry), [&](Point point) {
        const double x = (1.0 * point.x * from.padded.w / from.scaled.w) + from.padded.x - to.padded.x;
        const double y = (1.0 * point.y * from.padded.h / from.scaled.h) + from.padded.y - to.padded.y;
        return rounded_point(x * to.scaled.w / to.padded.w, y * to.scaled.h / to.padded.h);
    });
}

const NamedAnimation* named_animation(const ReadOptions& read, const std::string& name) {
    const auto found = std::ranges::find(read.animations, name, &NamedAnimation::name);
    return found == read.animations.end() ? nullptr : &*found;
}

/// Whether it says something of particular frames or entries, and not only how fast all of them play.
bool names_frames(const NamedAnimation& named) {
    return named.states_frames() || !named.holds.empty() || named.delays.size() > 1 || named.events;
}

bool has_frame_list(const ReadOptions& read) {
    return read.overrides.frames || read.defaults.frames;
}

bool has_animations(const ReadOptions& read) {
    return !read.animations.empty() || has_frame_list(read) || read.row_animations;
}

/// Restates the keys that count entries, for only those that are `kept`.
void keep_entries(Json& keys, const NamedAnimation& named, std::span<const int> kept) {
    Json holds = Json::array();
    Json ms = Json::array();
    std::vector<Event> events;
    for (int i = 0; i < count_of(kept); ++i) {
        if (!named.holds.empty()) holds.push_back(named.holds[kept[i]]);
        if (named.delays.size() > 1) {
            const Delay delay = named.delays[kept[i]];
            ms.push_back(json_number(1000 * static_cast<double>(delay.num) / static_cast<double>(delay.den)));
        }
        if (!named.events) continue;
        for (std::string& name : event_names_at(*named.events, kept[i])) events.push_back({i, std::move(name)});
    }
    if (!holds.empty()) keys["holds"] = std::move(holds);
    if (!ms.empty()) keys["ms"] = std::move(ms);
    if (named.events) keys["events"] = events_json(events);
}

/// What a draft says, and the sprites that a change is about, which are planned together when one is first needed.
class ParsedDraft {
public:
    ParsedDraft(Project parsed, Catalogue& catalogue, std::span<const std::string> sprites)
        : project(std::move(parsed)), catalogue_(catalogue), globs_(sprites.size() == 1 ? 1 : 0, sprites[0]) {}

    /// It has no plan if the sprite cannot be planned.
    Item item(const std::string& name) {
        if (!items_ && !succeeds([&] { items_ = catalogue_.items_under(project, globs_); })) items_.emplace();
        return (*items_)[name];
    }

    /// Frees what loading the sprite has decoded.
    void drop(const std::string& name) {
        if (items_) items_->erase(name);
    }

    Project project;

private:
    Catalogue& catalogue_;
    std::vector<std::string> globs_;
    std::optional<Catalogue::Items> items_;
};

/// Rewrites in `root` what follows the art of one sheet, from one draft's cut to another's.
class Follower {
public:
    Follower(Json& root, Catalogue& catalogue, const std::string& sheet, ParsedDraft& before, ParsedDraft& after)
        : root_(root),
          catalogue_(catalogue),
          sheet_(sheet),
          key_(catalogue.own_section_key(sheet)),
          before_(before),
          after_(after),
          old_(before.project.resolve(sheet)->read),
          new_(after.project.resolve(sheet)->read) {}

    /// Returns false if the old cut gave no frames, so that nothing can follow from it.
    bool run() {
        if (old_.named_rects() != nullptr) {
            follow_parts();
            return true;
        }
        if (!has_animations(old_) && stated_geometry(old_) == FrameGeometry() && old_.chars.empty()) return true;
        const Item item = before_.item(sheet_);
        const std::optional<PlainSprite> plain = load_plain(catalogue_, item);
        if (!plain) {
            notes_.emplace_back(
                "The cut before gave no frames, so the animations, pivot and boxes keep their numbers.");
            return false;
        }
        new_.named_rects() != nullptr ? follow_into_parts(item, *plain) : follow_frames(item, *plain);
        return true;
    }

    /// Takes back the inherited keys that would outrank or outlive the rewritten ones, under the draft as it is now.
    void override_inherited(const Project& project) {
        const SharedSettings settings = project.resolve(sheet_);
        for (const NamedAnimation& named : settings->read.animations) {
            if (removed_.contains(named.name)) animations()[named.name] = nullptr;
            if (!restated_.contains(named.name) || (!named.row && !named.column)) continue;
            Json& keys = animations()[named.name] = animation_keys(animations(), named.name);
            keys[named.row ? "row" : "column"] = nullptr;
        }
        if (lost_frame_list_ && settings->read.overrides.frames) section(key_)["frames"] = nullptr;
        erase_empty_section(root_, key_, "animations");
    }

    /// Adds the lists of `root` that count the entries of an animation which has lost some.
    void add_kept_items(const Json& root, KeptItems& items) const {
        const Json::json_pointer own = Json::json_pointer("/sprites") / key_;
        for (const auto& [name, kept] : kept_entries_) {
            const Json::json_pointer keys = own / "animations" / name;
            const Json::json_pointer frame_list = name == default_animation ? own / "frames" : keys;
            for (const auto& list : {frame_list, keys, keys / "frames", keys / "holds", keys / "ms"}) {
                if (root.contains(list) && root[list].is_array() && root[list].size() == kept.size())
                    items[&root[list]] = kept;
            }
        }
    }

    bool has_lost_entries() const { return !kept_entries_.empty(); }
    const std::vector<std::string>& notes() const { return notes_; }

private:
    Json& section(const std::string& key) { return section_under(root_, key); }
    Json& animations() { return object_under(section(key_), "animations"); }

    /// Every frame that an animation could play under the new cut. Empty if that does not fit the sheet.
    std::vector<CutFrame> new_frames() const {
        Item item = after_.item(sheet_);
        if (!item.plan) return {};
        ReadOptions& read = item.plan->own_settings().read;
        read.keeps_blank_cells = true;
        read.animations.clear();
        read.overrides.frames = read.defaults.frames = std::nullopt;
        const std::optional<PlainSprite> plain = load_plain(catalogue_, item);
        return plain ? cut_frames_of(plain->sprite, *item.plan) : std::vector<CutFrame>();
    }

    void follow_frames(const Item& item, const PlainSprite& plain) {
        const std::vector<CutFrame> before = cut_frames_of(plain.sprite, *item.plan);
        const std::vector<CutFrame> after = new_frames();
        if (after.empty()) return;
        const FrameMatcher match(before, after, catalogue_.sheet_of(item));
        std::vector<FrameMatch> matches;
        std::vector<std::pair<CutFrame, CutFrame>> pairs;
        bool is_renumbered = false;
        for (int i = 0; i < count_of(before); ++i) {
            const int frame = matches.emplace_back(match(i)).frame;
            if (frame >= 0) pairs.emplace_back(before[i], after[frame]);
            is_renumbered = is_renumbered || frame != i;
        }
        const std::optional<PlainSprite> now = load_plain(catalogue_, after_.item(sheet_));
        for (const Animation& animation : plain.sprite.animations)
            follow_animation(animation, matches, now ? now->animation(animation.name) : nullptr, item.is_doubtful());
        for (const std::string& name : plain.broken) {
            if (now && now->animation(name) != nullptr)
                notes_.push_back(fmt::format("'{}' did not fit the cut before, and keeps its numbers.", name));
        }
        if (is_renumbered && !old_.chars.empty())
            notes_.emplace_back("The characters keep their order, and now name other glyphs.");
        follow_geometry(key_, stated_geometry(old_), pairs);
    }

    /// `now` is what it would play if it were left alone.
    void follow_animation(const Animation& old, std::span<const FrameMatch> matches, const Animation* now,
                          bool was_doubtful) {
        const NamedAnimation* named = named_animation(old_, old.name);
        const bool is_frame_list =
            old.name == default_animation && has_frame_list(old_) && (named == nullptr || !named->states_frames());
        const bool is_stated = is_frame_list || (named != nullptr && names_frames(*named));
        const bool is_row = old_.row_animations && old.name.starts_with("row");
        // The others play every frame, or are the art's own, which finds their frames itself.
        if (!is_stated && !is_row) return;
        std::vector<int> frames;
        std::vector<int> kept;
        bool is_whole = true;
        for (int entry = 0; entry < count_of(old.entries); ++entry) {
            const FrameMatch match = matches[old.entries[entry].frame];
            if (match.frame < 0) continue;
            frames.push_back(match.frame);
            kept.push_back(entry);
            is_whole = is_whole && match.is_whole;
        }
        const int lost = count_of(old.entries) - count_of(kept);
        const bool is_same = lost == 0 && now != nullptr && now->frames() == frames;
        if (!is_stated && now != nullptr && named == nullptr) {
            if (!is_same) notes_.push_back(fmt::format("'{}' plays its row of the new cut.", old.name));
            return;
        }
        // Such numbers were written for the right cut, which the guess was not.
        if (was_doubtful && !is_whole)
            return notes_.push_back(
                fmt::format("'{}' keeps its numbers, since the cut before was a doubtful guess.", old.name));
        if (kept.empty()) {
            remove_animation(old.name, is_frame_list);
            return notes_.push_back(
                fmt::format("'{}' is removed: none of its pictures is a frame any more.", old.name));
        }
        if (lost > 0) kept_entries_[old.name] = kept;
        if (!is_same) restate(old.name, frames, is_frame_list);
        report_changes(old, kept, is_whole);
    }

    void report_changes(const Animation& old, std::span<const int> kept, bool is_whole) {
        std::vector<std::string> events;
        for (const Event& event : old.events) {
            if (!std::ranges::binary_search(kept, event.entry)) events.push_back(fmt::format("'{}'", event.name));
        }
        if (const int lost = count_of(old.entries) - count_of(kept); lost > 0) {
            notes_.push_back(fmt::format("'{}' lost {} that the cut leaves out{}.", old.name, plural(lost, "frame"),
                                         events.empty() ? "" : ", and with that the event " + join(events, ", ")));
        }
        if (!is_whole) notes_.push_back(fmt::format("'{}' plays pictures that are now split or merged.", old.name));
    }

    void restate(const std::string& name, std::span<const int> frames, bool is_frame_list) {
        const Json* own = find_member(animations(), name);
        const bool is_short = own == nullptr || !own->is_object();
        Json keys = animation_keys(animations(), name);
        keys.erase("row");
        keys.erase("column");
        Json& holder = is_frame_list ? section(key_) : keys;
        holder["frames"] = frames_json(frames, find_member(holder, "frames"));
        if (const NamedAnimation* named = named_animation(old_, name); named != nullptr && kept_entries_.contains(name))
            keep_entries(keys, *named, kept_entries_[name]);
        if (keys.empty()) return;
        animations()[name] = is_short && keys.size() == 1 && keys.contains("frames") ? keys["frames"] : keys;
        restated_.insert(name);
    }

    void remove_animation(const std::string& name, bool is_frame_list) {
        animations().erase(name);
        removed_.insert(name);
        if (!is_frame_list) return;
        section(key_).erase("frames");
        lost_frame_list_ = true;
    }

    /// One pivot holds for all the frames, so it goes where the art of most of them went.
    void follow_geometry(const std::string& key, const FrameGeometry& old,
                         std::span<const std::pair<CutFrame, CutFrame>> pairs) {
        if (old == FrameGeometry()) return;
        if (pairs.empty()) {
            notes_.emplace_back("The pivot and boxes stay where they were, on other art.");
            return;
        }
        std::map<Point, int> votes;
        int most = 0;
        const std::pair<CutFrame, CutFrame>* chosen = pairs.data();
        for (const auto& pair : pairs) {
            const auto& [from, to] = pair;
            const int count = ++votes[{from.padded.x - to.padded.x, from.padded.y - to.padded.y}];
            if (count > most) std::tie(most, chosen) = std::pair(count, &pair);
        }
        const FrameGeometry now = on_same_art(old, chosen->first, chosen->second);
        if (now.pivot != old.pivot) section(key)["pivot"] = Json::array({now.pivot->x, now.pivot->y});
        for (std::size_t i = 0; i < now.boxes.size(); ++i) {
            if (now.boxes[i] != old.boxes[i])
                object_under(section(key), "boxes")[now.boxes[i].name] = to_json_list(now.boxes[i].rect);
        }
        if (most < count_of(pairs)) {
            notes_.push_back(
                fmt::format("The pivot and boxes hold for every frame, and the art moved under them in {}.",
                            plural(count_of(pairs) - most, "frame")));
        }
    }

    /// Frames become sprites, each of one frame.
    void follow_into_parts(const Item& item, const PlainSprite& plain) {
        std::set<std::string> names;
        for (const NamedAnimation& named : old_.animations) {
            if (names_frames(named)) names.insert(named.name);
        }
        if (has_frame_list(old_)) names.emplace(default_animation);
        for (const std::string& name : names) {
            remove_animation(name, has_frame_list(old_));
            notes_.push_back(fmt::format("'{}' is removed: an animation cannot play several sprites.", name));
        }
        const std::vector<CutFrame> before = cut_frames_of(plain.sprite, *item.plan);
        const std::vector<CutFrame> parts = cut_frames_of_parts(new_, before[0].file);
        const FrameMatcher source_of(parts, before, catalogue_.sheet_of(item));
        for (int i = 0; i < count_of(parts); ++i) {
            const int frame = source_of(i).frame;
            if (frame < 0) continue;
            follow_geometry(name_in(sheet_, new_.named_rects()->rects()[i].name), stated_geometry(old_),
                            std::array{std::pair(before[frame], parts[i])});
        }
    }

    void follow_parts() {
        const std::vector<Box>& before = old_.named_rects()->rects();
        std::map<std::string, Rect> after;
        std::map<Rect, std::string> added;
        if (const StatedRects* stated = new_.named_rects()) {
            for (const Box& part : stated->rects()) {
                after.emplace(part.name, part.rect);
                if (std::ranges::count(before, part.name, &Box::name) == 0) added.emplace(part.rect, part.name);
            }
        }
        for (const Box& part : before) {
            const std::string name = name_in(sheet_, part.name);
            if (const auto same = after.find(part.name); same != after.end()) {
                follow_part(name, part.rect, same->second);
            } else if (const auto renamed = added.extract(part.rect)) {
                rename_part(name, name_in(sheet_, renamed.mapped()));
            } else if (object_under(root_, "sprites").erase(name) > 0) {
                notes_.push_back(fmt::format("{} is no longer a sprite, so its own settings are removed.", name));
            }
        }
        if (after.empty() && stated_geometry(old_) != FrameGeometry()) follow_out_of_parts();
    }

    void follow_part(const std::string& name, Rect before, Rect after) {
        const SharedSettings old = before_.project.resolve(name);
        const std::array pairs{std::pair(cut_frame_of_part(old->read, before),
                                         cut_frame_of_part(after_.project.resolve(name)->read, after))};
        const bool shares_art = !intersection(pairs[0].first.rect, pairs[0].second.rect).empty();
        follow_geometry(name, stated_geometry(old->read), std::span(pairs).first(shares_art ? 1 : 0));
    }

    void rename_part(const std::string& name, const std::string& new_name) {
        Json& sections = object_under(root_, "sprites");
        rename_member(sections, name, new_name);
        for (Json& each : sections) {
            if (!each.contains("from")) continue;
            // A lone string is its own only item.
            for (Json& part : each["from"]) {
                if (part == name) part = new_name;
            }
        }
        for (const SpriteSection& each : before_.project.file().sections) {
            if (each.pattern != name && glob_matches(each.pattern, name) && !glob_matches(each.pattern, new_name))
                notes_.push_back(fmt::format("The settings for {} no longer hold for {}.", each.pattern, new_name));
        }
    }

    /// Sprites become frames, which keep the pivot and boxes that they shared.
    void follow_out_of_parts() {
        const std::vector<CutFrame> after = new_frames();
        if (after.empty()) return;
        const std::vector<CutFrame> parts = cut_frames_of_parts(old_, after[0].file);
        const FrameMatcher match(parts, after, catalogue_.sheet_of(after_.item(sheet_)));
        std::vector<std::pair<CutFrame, CutFrame>> pairs;
        for (int i = 0; i < count_of(parts); ++i) {
            if (const int frame = match(i).frame; frame >= 0) pairs.emplace_back(parts[i], after[frame]);
        }
        follow_geometry(key_, stated_geometry(old_), pairs);
    }

    Json& root_;
    Catalogue& catalogue_;
    std::string sheet_;
    std::string key_;  ///< of the sheet's own section
    ParsedDraft& before_;
    ParsedDraft& after_;
    ReadOptions old_;
    ReadOptions new_;
    std::set<std::string> restated_;
    std::set<std::string> removed_;
    std::map<std::string, std::vector<int>> kept_entries_;  ///< of each animation that has lost some
    bool lost_frame_list_ = false;
    std::vector<std::string> notes_;
};

constexpr std::array followed_keys{"animations", "frames", "pivot", "boxes"};

bool changes_cut(const Json& values) {
    return std::ranges::any_of(as_object(values, "values"), [](const auto& member) {
        const std::string& key = member.first;
        const Setting* setting = find_setting(key);
        return key == "rects" || key == "region" || key == "key-color" ||
               (setting != nullptr && setting->cut != CutRole::none);
    });
}

/// The draft `since`, with the cut that the section has in `root`.
Json with_cut_of(const Json& root, const std::string& key, Json since) {
    Json now = root;
    Json section = std::move(section_under(now, key));
    Json& old = section_under(since, key);
    for (const char* followed : followed_keys) {
        section.erase(followed);
        if (old.contains(followed)) section[followed] = old[followed];
    }
    Json ordered = Json::object();
    for (const auto& item : old.items()) {
        if (section.contains(item.key())) add_member(ordered, item.key(), nullptr);
    }
    ordered.update(section);
    old = std::move(ordered);
    return since;
}

/// The value of "rects" that covers the same pixels under another region. Those outside it are left out.
Json rects_in_region(const ReadOptions& read, const Json& region, std::vector<std::string>& notes) {
    Settings changed;
    if (!region.is_null()) apply({find_setting("region"), {as_typed(region)}}, changed);
    const Point corner = corner_of_region(changed.read);
    const StatedRects& stated = *read.overrides.cut_as<StatedRects>();
    Json rects = stated.are_sprites() ? Json::object() : Json::array();
    int cut_off = 0;
    for (const Box& box : stated.rects()) {
        const Rect whole = cut_frame_of_part(read, box.rect).rect;
        const Rect rect = intersection(whole, changed.read.open.region.value_or(whole));
        if (rect != whole) ++cut_off;
        if (rect.empty()) continue;
        const Json value = to_json_list(Rect::at({rect.x - corner.x, rect.y - corner.y}, rect.size()));
        stated.are_sprites() ? add_member(rects, box.name, value) : rects.push_back(value);
    }
    if (rects.empty()) fail(Rule::bad_setting, "the region has none of the rectangles", "draw it around them");
    if (cut_off > 0)
        notes.push_back(fmt::format("The region leaves out all or part of {}.", plural(cut_off, "rectangle")));
    return rects;
}

}  // namespace

Followed change_and_follow(Json& root, Catalogue& catalogue, const SavedFile& file,
                           std::span<const std::string> sprites, const Json& values, std::string since) {
    const std::string draft = to_line(root);
    change_settings(root, catalogue, sprites, values);
    // Numbers that come with a cut are meant for it.
    const auto is_given = [&](const char* key) { return values.contains(key); };
    if (sprites.empty() || !changes_cut(values) || std::ranges::any_of(followed_keys, is_given)) return {};
    const SharedSettings settings = catalogue.project().resolve(sprites[0]);
    const ReadOptions& read = settings->read;
    const bool is_one = sprites.size() == 1;
    Followed followed;
    if (is_one && values.size() == 1 && values.contains("region") && read.overrides.cut_as<StatedRects>() != nullptr) {
        root = parse_json(draft);
        change_settings(root, catalogue, sprites,
                        Json::object({{"region", values["region"]},
                                      {"rects", rects_in_region(read, values["region"], followed.notes)}}));
    }
    // Named rectangles are told apart by their names, which may change at any step.
    const bool stays_named = read.named_rects() != nullptr &&
                             file.project_of(to_line(root)).resolve(sprites[0])->read.named_rects() != nullptr;
    if (since.empty() || !is_one || stays_named) {
        since = draft;
    } else {
        root = with_cut_of(root, catalogue.own_section_key(sprites[0]), parse_json(since));
    }

    ParsedDraft before(file.project_of(since), catalogue, sprites);
    ParsedDraft after(file.project_of(to_line(root)), catalogue, sprites);
    if (is_one && !stays_named) followed.since = since;
    std::vector<Follower> followers;
    for (const std::string& sprite : sprites) {
        if (!followers.emplace_back(root, catalogue, sprite, before, after).run()) followed.since.clear();
        before.drop(sprite);
        if (!is_one) after.drop(sprite);
    }
    const Project rewritten = file.project_of(to_line(root));
    for (std::size_t i = 0; i < sprites.size(); ++i) {
        followers[i].override_inherited(rewritten);
        for (const std::string& note : followers[i].notes())
            followed.notes.push_back(is_one ? note : fmt::format("{}: {}", sprites[i], note));
    }
    if (since == draft) {
        for (const Follower& follower : followers) follower.add_kept_items(root, followed.kept);
    } else if (followers[0].has_lost_entries()) {
        // The comments are in the latest draft, so it is that draft's entries which count.
        Json unused = parse_json(draft);
        ParsedDraft latest(file.project_of(draft), catalogue, sprites);
        Follower last_step(unused, catalogue, sprites[0], latest, after);
        last_step.run();
        last_step.add_kept_items(root, followed.kept);
    }
    return followed;
}

}  // namespace celmill::editor

#include "celmill/editor/draft.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/commands/init.h"
#include "celmill/config/project_file.h"
#include "celmill/config/values.h"
#include "celmill/editor/catalogue.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill::editor {
namespace {

void erase_if_empty(Json& parent, const std::string& key) {
    const Json* member = find_member(parent, key);
    if (member != nullptr && member->is_object() && member->empty()) parent.erase(key);
}

/// The section that a value came from, or else the top of the file.
const Json& object_stating(const Json& root, Provenance from) {
    return from.level == Level::section ? std::span(object_at(root, "sprites"))[from.section].second : root;
}

/// The value as a person would write it.
Json canonical_value(const std::string& key, const Json& value) {
    const Setting* setting = find_setting(key);
    if (value.is_null() || setting == nullptr || setting->is_list() || setting->kind == Kind::path) return value;
    if (key == "margin" || key == "spacing") return from_typed(to_text(parse_gap(as_typed(value))));
    if (key == "cell" && value.is_array()) return to_text(parse_size(as_typed(value)));
    return value.is_string() ? from_typed(as_typed(value)) : value;
}

/// Whether the setting says no more than its absence does.
bool is_default_value(const std::string& key, const Json& value) {
    const Setting* setting = find_setting(key);
    if (setting == nullptr) return false;
    if (setting->kind == Kind::flag) return as_typed(value) == "false";
    if (key == "margin" || key == "spacing") return value == 0;
    if (setting->topic != Topic::device && setting->topic != Topic::atlas && key != "to") return false;
    std::string typed;
    return succeeds([&] { typed = as_typed(value); }) && is_default({setting, {typed}});
}

/// Removes what a new value of `key` replaces, or makes pointless.
void remove_keys_replaced_by(Json& section, const std::string& key, const Json& value) {
    if (is_cut_key(key) || key == "series") section.erase("unconfirmed");
    if (!is_cut_key(key)) return;
    std::vector<std::string> others;
    for (const auto& item : section.items()) {
        if (item.key() != key && is_cut_key(item.key())) others.push_back(item.key());
    }
    for (const std::string& other : others) section.erase(other);
    if (value != "islands") section.erase("island-gap");
    if (key != "rects" && value != "whole" && value != "islands") return;
    section.erase("margin");
    section.erase("spacing");
}

class SettingsChange {
public:
    SettingsChange(Json root, const Catalogue& catalogue, std::span<const std::string> sprites)
        : before_(std::move(root)) {
        for (const std::string& name : sprites) own_keys_.insert(catalogue.own_section_key(name));
        targets_ = sprites.size() < 2 ? std::vector(own_keys_.begin(), own_keys_.end())
                                      : gather_into_globs({sprites.begin(), sprites.end()}, catalogue.names_in_use());
        const Project& project = catalogue.project();
        for (const std::string& name : sprites) {
            std::vector<int> sections = project.sections_matching(name);
            std::erase_if(sections, [&](int index) {
                const std::string& pattern = project.file().sections[index].pattern;
                return own_keys_.contains(pattern) || is_target(pattern);
            });
            if (!inherited_.contains(sections)) inherited_.emplace(sections, project.resolve_sections(sections));
        }
    }

    void apply_to(Json& root, const Json& values) const {
        Json& sections = object_under(root, "sprites");
        for (const auto& item : values.items()) {
            const Json value = canonical_value(item.key(), item.value());
            for (auto& [key, section] : sections.get_ref<Json::object_t&>()) {
                if (const std::string own = normal_name(key); !own_keys_.contains(own) || is_target(own)) continue;
                remove_keys_replaced_by(section, item.key(), value);
                section.erase(item.key());
            }
            for (const std::string& target : targets_) set_in(object_under(sections, target), item.key(), value);
        }
        Json kept = Json::object();
        for (auto& [key, section] : sections.get_ref<Json::object_t&>()) {
            if (!section.empty() || !own_keys_.contains(key)) add_member(kept, key, std::move(section));
        }
        sections = std::move(kept);
        for (const std::string& target : targets_) {
            erase_if_empty(sections, target);
            if (own_keys_.contains(target) || !sections.contains(target)) continue;
            // The last glob wins.
            Json section = std::move(sections[target]);
            sections.erase(target);
            add_member(sections, target, std::move(section));
        }
        erase_if_empty(root, "sprites");
    }

private:
    bool is_target(const std::string& key) const { return std::ranges::binary_search(targets_, key); }

    bool is_redundant(const Settings& inherited, const std::string& key, const Json& value) const {
        const Provenance from = inherited.provenance(key);
        const Json& place = object_stating(before_, from);
        const Json* other = from.level == Level::none ? nullptr : find_member(place, key);
        if (other == nullptr) return is_default_value(key, value);
        // The art's own cell or rate outranks the top of the file, but not a section.
        const bool counts = from.level == Level::section || find_setting(key)->topic == Topic::device;
        return counts && !place.contains("unconfirmed") && canonical_value(key, *other) == value;
    }

    void set_in(Json& section, const std::string& key, const Json& value) const {
        if (value.is_null()) {
            const bool is_own = section.contains(key) && !section[key].is_null();
            const auto is_given = [&](const auto& each) { return each.second.overrides_art(key); };
            section.erase(key);
            if (is_cut_key(key)) section.erase("unconfirmed");
            if (!is_own && std::ranges::any_of(inherited_, is_given)) section[key] = nullptr;
            return;
        }
        remove_keys_replaced_by(section, key, value);
        if (section.contains(key) && canonical_value(key, section[key]) == value) return;
        if (std::ranges::all_of(inherited_, [&](const auto& each) { return is_redundant(each.second, key, value); })) {
            section.erase(key);
        } else {
            section[key] = value;
        }
    }

    Json before_;
    std::set<std::string> own_keys_;
    std::vector<std::string> targets_;  ///< sorted
    /// What the sprites get from the top of the file and the sections that this change leaves alone, by those sections.
    std::map<std::vector<int>, Settings> inherited_;
};

void change_top(Json& root, const Json& values) {
    for (const auto& item : values.items()) {
        const Json value = canonical_value(item.key(), item.value());
        if (value.is_null() || is_default_value(item.key(), value)) {
            root.erase(item.key());
        } else if (root.contains(item.key())) {
            root[item.key()] = value;
        } else {
            // Where a reader looks for it: above the long list of sprites.
            Json ordered = Json::object();
            for (const auto& member : root.items()) {
                if (member.key() == "sprites") add_member(ordered, item.key(), value);
                add_member(ordered, member.key(), member.value());
            }
            ordered[item.key()] = value;
            root = std::move(ordered);
        }
    }
}

/// One object of a sprite's own section, such as its "animations". `load` gives the sprite as edited so far.
class SectionPart {
public:
    SectionPart(Json& root, Catalogue& catalogue, std::string sprite, std::string key)
        : root_(root),
          catalogue_(catalogue),
          sprite_(std::move(sprite)),
          section_key_(catalogue.own_section_key(sprite_)),
          key_(std::move(key)) {
        const Item& item = catalogue.item(sprite_);
        if (item.plan && std::holds_alternative<MapCut>(item.plan->cut))
            fail_at(item.file, Rule::bad_setting, fmt::format("a tile map takes no \"{}\"", key_),
                    "change it in Tiled");
    }

    Json& section() { return section_under(root_, section_key_); }
    Json& members() { return object_under(section(), key_); }

    std::optional<PlainSprite> load() {
        erase_empty_objects();
        return load_plain(catalogue_, catalogue_.item_under(to_line(root_), sprite_));
    }

    void erase_empty_objects() { erase_empty_section(root_, section_key_, key_); }

    /// Takes the member out, and states a null if the art or another section still gives it.
    void remove(const std::string& name, const std::function<bool(const PlainSprite&)>& is_there) {
        members().erase(name);
        if (const std::optional<PlainSprite> left = load(); left && is_there(*left)) members()[name] = nullptr;
    }

private:
    Json& root_;
    Catalogue& catalogue_;
    std::string sprite_;
    std::string section_key_;
    std::string key_;
};

Json rate_json(Rate rate) {
    if (rate.is_whole()) return rate.num();
    return 1000 % rate.den() == 0 ? json_number(rate.fps()) : Json(fmt::format("{}/{}", rate.num(), rate.den()));
}

Animation animation_from(const std::string& name, const Json& json) {
    Animation animation{
        .name = name, .rate = Rate::parse(string_at(json, "fps")), .mode = parse_choice<Mode>(string_at(json, "mode"))};
    for (const Json& entry : array_at(json, "entries")) {
        for (const Json& event : array_at(entry, "events"))
            animation.events.push_back({count_of(animation.entries), as_string(event, "an event")});
        animation.entries.push_back(
            {integer_at(entry, "frame", 0, limits::frames - 1), integer_at(entry, "hold", 1, longest_hold)});
    }
    validate(animation, limits::frames);
    return animation;
}

class AnimationChange {
public:
    AnimationChange(SectionPart& part, Animation wanted, Flip flip)
        : part_(part), wanted_(std::move(wanted)), flip_(flip) {}

    /// `keeps_timing` is false for a new animation, which takes the rate and the mode that the sprite gives it.
    void run(const std::optional<PlainSprite>& before, bool keeps_timing) {
        if (before && before->named.empty() && try_as_settings(*before)) return;
        const Json* own = find_member(part_.members(), wanted_.name);
        const bool was_frame_list = own == nullptr || !own->is_object();
        keys_ = animation_keys(part_.members(), wanted_.name);
        drop_stale_keys(before ? before->animation(wanted_.name) : nullptr,
                        before ? before->flip_of(wanted_.name) : Flip::none);

        std::optional<PlainSprite> tried = load_with_keys();
        if (found_in(tried).frames() != wanted_.frames()) {
            state_frames();
            tried = load_with_keys();
        }
        if (keeps_timing) state_timing_and_flip(std::move(tried));
        part_.members()[wanted_.name] =
            was_frame_list && keys_.size() == 1 && keys_.contains("frames") ? keys_["frames"] : keys_;
        if (!keys_.empty()) return;
        part_.members().erase(wanted_.name);
        if (!is_as_wanted(part_.load())) part_.members()[wanted_.name] = keys_;
    }

private:
    Animation found_in(const std::optional<PlainSprite>& plain) const {
        const Animation* found = plain ? plain->animation(wanted_.name) : nullptr;
        return found == nullptr ? Animation() : *found;
    }

    bool is_as_wanted(const std::optional<PlainSprite>& plain) const {
        Animation found = found_in(plain);
        found.allow.clear();
        return found == wanted_ && plain->flip_of(wanted_.name) == flip_;
    }

    /// A sprite's only animation takes its rate and its mode from the section itself, which is shorter.
    bool try_as_settings(const PlainSprite& before) {
        const Animation* old = before.animation(wanted_.name);
        if (old == nullptr || before.sprite.animations.size() > 1 || old->entries != wanted_.entries) return false;
        const Json section = part_.section();
        const auto fits_with = [&](const std::string& key, const Json& value) {
            part_.section().erase(key);
            if (is_as_wanted(part_.load())) return true;
            part_.section() = section;
            part_.section()[key] = value;
            return is_as_wanted(part_.load());
        };
        if (old->rate != wanted_.rate ? fits_with("fps", rate_json(wanted_.rate))
                                      : old->mode != wanted_.mode && fits_with("mode", name_of(wanted_.mode)))
            return true;
        part_.section() = section;
        return false;
    }

    std::optional<PlainSprite> load_with_keys() {
        part_.members()[wanted_.name] = keys_;
        return part_.load();
    }

    void state_frames() {
        keys_.erase("row");
        keys_.erase("column");
        keys_["frames"] = frames_json(wanted_.frames(), find_member(keys_, "frames"));
    }

    /// The keys about what has not changed stay as they were written.
    void drop_stale_keys(const Animation* old, Flip old_flip) {
        const bool has_other_frames = old == nullptr || old->frames() != wanted_.frames();
        if (has_other_frames) state_frames();
        if (has_other_frames || old->holds() != wanted_.holds()) {
            keys_.erase("holds");
            if (keys_.contains("ms") && keys_["ms"].is_array()) keys_.erase("ms");
        }
        if (has_other_frames || old->events != wanted_.events) keys_.erase("events");
        if (old == nullptr) return;
        if (old->rate != wanted_.rate) {
            keys_.erase("fps");
            keys_.erase("ms");
        }
        if (old->mode != wanted_.mode) keys_.erase("mode");
        if (old_flip != flip_) keys_.erase("flip");
    }

    void state_timing_and_flip(std::optional<PlainSprite> tried) {
        // A rate replaces the art's own holds, so it comes first.
        if (found_in(tried).rate != wanted_.rate) {
            keys_.erase("ms");
            keys_["fps"] = rate_json(wanted_.rate);
            tried = load_with_keys();
        }
        const Animation found = found_in(tried);
        if (tried ? found.holds() != wanted_.holds() : wanted_.has_holds()) keys_["holds"] = wanted_.holds();
        if (found.mode != wanted_.mode) keys_["mode"] = name_of(wanted_.mode);
        if (found.events != wanted_.events) keys_["events"] = events_json(wanted_.events);
        if ((tried ? tried->flip_of(wanted_.name) : Flip::none) != flip_) keys_["flip"] = name_of(flip_);
    }

    SectionPart& part_;
    Animation wanted_;
    Flip flip_;
    Json keys_;
};

void check_new_name(const NamedChange& change, bool is_taken, std::string_view what) {
    if (change.name.empty()) fail(Rule::bad_setting, fmt::format("the {} needs a name", what));
    if (change.name != change.old_name && is_taken)
        fail(Rule::name_clash, fmt::format("another {} is called '{}'", what, change.name), "choose another name");
}

bool has_box(const PlainSprite& plain, const std::string& name) {
    const auto has_it = [&](const FrameGeometry& own) { return std::ranges::count(own.boxes, name, &Box::name) > 0; };
    return has_it({.boxes = plain.sprite.boxes}) || std::ranges::any_of(plain.sprite.frame_geometry, has_it);
}

}  // namespace

Json& object_under(Json& parent, const std::string& key) {
    // The file may spell an accent in another way than a sprite's name does.
    auto& members = parent.get_ref<Json::object_t&>();
    auto found = members.find(key);
    if (found == members.end())
        found = std::ranges::find_if(members, [&](const auto& member) { return normal_name(member.first) == key; });
    Json& object = found != members.end() ? found->second : parent[key];
    if (!object.is_object()) object = Json::object();
    return object;
}

Json& section_under(Json& root, const std::string& key) {
    return object_under(object_under(root, "sprites"), key);
}

void erase_empty_section(Json& root, const std::string& key, const std::string& part) {
    erase_if_empty(section_under(root, key), part);
    erase_if_empty(root["sprites"], key);
    erase_if_empty(root, "sprites");
}

Json animation_keys(const Json& animations, const std::string& name) {
    const Json* own = find_member(animations, name);
    if (own == nullptr || own->is_null()) return Json::object();
    return own->is_object() ? *own : Json::object({{"frames", *own}});
}

void rename_member(Json& object, const std::string& key, const std::string& new_key) {
    if (key == new_key || !object.contains(key)) return;
    object.erase(new_key);
    Json renamed = Json::object();
    for (const auto& item : object.items()) add_member(renamed, item.key() == key ? new_key : item.key(), item.value());
    object = std::move(renamed);
}

Json frames_json(std::span<const int> frames, const Json* stated) {
    constexpr std::size_t shortest_run = 3;
    std::vector<std::string> parts;
    for (std::size_t first = 0; first < frames.size();) {
        const int step = first + 1 < frames.size() && frames[first + 1] < frames[first] ? -1 : 1;
        std::size_t end = first + 1;
        while (end < frames.size() && frames[end] == frames[end - 1] + step) ++end;
        if (end - first < shortest_run) end = first + 1;
        parts.push_back(std::to_string(frames[first]) + (end - first > 1 ? fmt::format("-{}", frames[end - 1]) : ""));
        first = end;
    }
    const bool is_list = parts.size() == frames.size() || (stated != nullptr && stated->is_array());
    return is_list ? Json(std::vector(frames.begin(), frames.end())) : Json(join(parts, ","));
}

Json stated_values(const Project& project, const Json& root, const std::string& name) {
    Json values = Json::object();
    const Settings settings =
        project.resolve_sections(name.empty() ? std::vector<int>() : project.sections_matching(name));
    for (const auto& [key, from] : settings.stated) {
        const Json* value = find_member(object_stating(root, from), key);
        if (value != nullptr && find_setting(key) != nullptr) add_member(values, key, as_typed(*value));
    }
    return values;
}

void change_settings(Json& root, const Catalogue& catalogue, std::span<const std::string> sprites, const Json& values) {
    as_object(values, "values");
    if (sprites.empty()) return change_top(root, values);
    SettingsChange(root, catalogue, sprites).apply_to(root, values);
}

void change_animation(Json& root, Catalogue& catalogue, const NamedChange& change, const Json& wanted) {
    std::optional<PlainSprite> before = load_plain(catalogue, catalogue.item(change.sprite));
    SectionPart part(root, catalogue, change.sprite, "animations");
    if (!wanted.is_null()) {
        check_new_name(change, before && before->animation(change.name) != nullptr, "animation");
        if (!change.old_name.empty() && change.old_name != change.name) {
            rename_member(part.members(), change.old_name, change.name);
            before = part.load();
        }
        AnimationChange(part, animation_from(change.name, wanted), parse_choice<Flip>(string_at(wanted, "flip")))
            .run(before, !change.old_name.empty());
    }
    if (!change.old_name.empty() && (wanted.is_null() || change.old_name != change.name)) {
        part.remove(change.old_name, [&](const PlainSprite& left) {
            // A sprite with no other animation has the default one, whatever is said.
            const bool is_implied = left.named.empty() && change.old_name == default_animation;
            return std::ranges::count(left.broken, change.old_name) > 0 ||
                   (left.animation(change.old_name) != nullptr && !is_implied);
        });
    }
    part.erase_empty_objects();
}

void change_box(Json& root, Catalogue& catalogue, const NamedChange& change, const Json& wanted) {
    SectionPart part(root, catalogue, change.sprite, "boxes");
    if (!wanted.is_null()) {
        const std::optional<PlainSprite> before = load_plain(catalogue, catalogue.item(change.sprite));
        check_new_name(change, before && has_box(*before, change.name), "box");
        if (!change.old_name.empty()) rename_member(part.members(), change.old_name, change.name);
        part.members()[change.name] = wanted;
    }
    if (!change.old_name.empty() && (wanted.is_null() || change.old_name != change.name))
        part.remove(change.old_name, [&](const PlainSprite& left) { return has_box(left, change.old_name); });
    part.erase_empty_objects();
}

}  // namespace celmill::editor

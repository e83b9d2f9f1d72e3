#include "celmill/editor/change_sprite.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/config/project_file.h"
#include "celmill/editor/plain_sprite.h"
#include "celmill/editor/sections.h"
#include "celmill/sprite/geometry_json.h"

namespace celmill::editor {
namespace {

/// One object of a sprite's own section, such as its "animations", and what the sprite is while that is edited.
class SectionPart {
public:
    SectionPart(Json& root, Catalogue& catalogue, std::string sprite, std::string key)
        : root_(root),
          catalogue_(catalogue),
          sprite_(std::move(sprite)),
          section_key_(own_section_key(catalogue, sprite_)),
          key_(std::move(key)) {
        const Item& item = catalogue.item(sprite_);
        if (item.plan && std::holds_alternative<MapCut>(item.plan->cut))
            fail_at(item.file, Rule::bad_setting, fmt::format("a tile map takes no \"{}\"", key_),
                    "change it in Tiled");
    }

    Json& section() { return object_under(object_under(root_, "sprites"), section_key_); }
    Json& members() { return object_under(section(), key_); }

    std::optional<PlainSprite> load() {
        tidy();
        return load_plain(catalogue_, catalogue_.item_under(to_line(root_), sprite_));
    }

    void tidy() {
        erase_if_empty(section(), key_);
        erase_if_empty(root_["sprites"], section_key_);
        erase_if_empty(root_, "sprites");
    }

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

/// "0-3,7,9-8" has runs; a list that has none stays a list.
Json frames_json(std::span<const int> frames) {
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
    return parts.size() == frames.size() ? Json(std::vector(frames.begin(), frames.end())) : Json(join(parts, ","));
}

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
        const bool was_short = own == nullptr || !own->is_object();
        if (own != nullptr && !own->is_null()) keys_ = was_short ? Json::object({{"frames", *own}}) : *own;
        drop_stale_keys(before ? before->animation(wanted_.name) : nullptr,
                        before ? before->flip_of(wanted_.name) : Flip::none);

        std::optional<PlainSprite> tried = try_keys();
        if (found_in(tried).frames() != wanted_.frames()) {
            state_frames();
            tried = try_keys();
        }
        if (keeps_timing) state_the_rest(std::move(tried));
        part_.members()[wanted_.name] =
            was_short && keys_.size() == 1 && keys_.contains("frames") ? keys_["frames"] : keys_;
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

    std::optional<PlainSprite> try_keys() {
        part_.members()[wanted_.name] = keys_;
        return part_.load();
    }

    void erase(std::initializer_list<const char*> keys) {
        for (const char* key : keys) keys_.erase(key);
    }

    void state_frames() {
        erase({"row", "column"});
        keys_["frames"] = frames_json(wanted_.frames());
    }

    /// The keys about what has not changed stay as they were written.
    void drop_stale_keys(const Animation* old, Flip old_flip) {
        const bool has_other_frames = old == nullptr || old->frames() != wanted_.frames();
        if (has_other_frames) state_frames();
        if (has_other_frames || old->holds() != wanted_.holds()) {
            erase({"holds"});
            if (keys_.contains("ms") && keys_["ms"].is_array()) erase({"ms"});
        }
        if (has_other_frames || old->events != wanted_.events) erase({"events"});
        if (old == nullptr) return;
        if (old->rate != wanted_.rate) erase({"fps", "ms"});
        if (old->mode != wanted_.mode) erase({"mode"});
        if (old_flip != flip_) erase({"flip"});
    }

    void state_the_rest(std::optional<PlainSprite> tried) {
        // A rate replaces the art's own holds, so it comes first.
        if (found_in(tried).rate != wanted_.rate) {
            erase({"ms"});
            keys_["fps"] = rate_json(wanted_.rate);
            tried = try_keys();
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
    Json keys_ = Json::object();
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
    part.tidy();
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
    part.tidy();
}

}  // namespace celmill::editor

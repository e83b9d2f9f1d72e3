#include "celmill/editor/change_settings.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "celmill/commands/init/gather.h"
#include "celmill/config/project_file.h"
#include "celmill/config/values.h"
#include "celmill/editor/sections.h"

namespace celmill::editor {
namespace {

/// As a person would write it.
Json tidied(const std::string& key, const Json& value) {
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

std::vector<std::string> cut_keys_in(const Json& section) {
    std::vector<std::string> keys;
    for (const auto& item : section.items()) {
        if (is_cut_key(item.key())) keys.push_back(item.key());
    }
    return keys;
}

/// Removes what a new value of `key` replaces, or makes pointless.
void remove_keys_replaced_by(Json& section, const std::string& key, const Json& value) {
    if (is_cut_key(key) || key == "series") section.erase("unconfirmed");
    if (!is_cut_key(key)) return;
    for (const std::string& other : cut_keys_in(section)) {
        if (other != key) section.erase(other);
    }
    if (value != "islands") section.erase("island-gap");
    if (key != "rects" && value != "whole" && value != "islands") return;
    section.erase("margin");
    section.erase("spacing");
}

class SettingsChange {
public:
    SettingsChange(Json root, const Catalogue& catalogue, std::span<const std::string> sprites)
        : before_(std::move(root)), project_(catalogue.project()), sprites_(sprites) {
        for (const std::string& name : sprites) own_keys_.insert(own_section_key(catalogue, name));
        if (sprites.size() < 2) {
            targets_ = {own_keys_.begin(), own_keys_.end()};
            return;
        }

        targets_ = gather_into_globs({sprites.begin(), sprites.end()}, catalogue.names_in_use());
    }

    void apply_to(Json& root, const Json& values) const {
        Json& sections = object_under(root, "sprites");
        for (const auto& item : values.items()) {
            const Json value = tidied(item.key(), item.value());
            for (const std::string& own : own_keys_) {
                if (std::ranges::count(targets_, own) > 0) continue;
                remove_keys_replaced_by(object_under(sections, own), item.key(), value);
                object_under(sections, own).erase(item.key());
            }
            for (const std::string& target : targets_) set_in(object_under(sections, target), item.key(), value);
        }
        for (const std::string& own : own_keys_) erase_if_empty(sections, own);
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
    struct Inherited {
        const Json* value = nullptr;
        bool is_from_a_section = false;
        bool is_doubted = false;
    };

    /// What the sprite gets from the sections that this change leaves alone, and from the top of the file.
    Inherited inherited(const std::string& sprite, const std::string& key) const {
        for (const auto* section : sections_of(project_, before_, sprite)) {
            const auto& [pattern, keys] = *section;
            if (own_keys_.contains(normal_name(pattern)) || std::ranges::count(targets_, pattern) > 0) continue;
            const Json* value = find_member(keys, key);
            if (value != nullptr && value->is_null()) break;
            if (value != nullptr) return {value, true, keys.contains("unconfirmed")};
            if (is_cut_key(key) && !cut_keys_in(keys).empty()) return {};
        }
        return {find_member(before_, key)};
    }

    bool holds_anyway(const std::string& sprite, const std::string& key, const Json& value) const {
        const Inherited other = inherited(sprite, key);
        if (other.value == nullptr) return is_default_value(key, value);
        // The art's own cell or rate outranks the top of the file, but not a section.
        const Setting* setting = find_setting(key);
        const bool counts = other.is_from_a_section || (setting != nullptr && setting->topic == Topic::device);
        return counts && !other.is_doubted && tidied(key, *other.value) == value;
    }

    void set_in(Json& section, const std::string& key, const Json& value) const {
        if (value.is_null()) {
            const bool is_own = section.contains(key) && !section[key].is_null();
            const auto is_given = [&](const std::string& sprite) { return inherited(sprite, key).is_from_a_section; };
            section.erase(key);
            if (is_cut_key(key)) section.erase("unconfirmed");
            if (!is_own && std::ranges::any_of(sprites_, is_given)) section[key] = nullptr;
            return;
        }
        remove_keys_replaced_by(section, key, value);
        if (section.contains(key) && tidied(key, section[key]) == value) return;
        if (std::ranges::all_of(sprites_,
                                [&](const std::string& sprite) { return holds_anyway(sprite, key, value); })) {
            section.erase(key);
        } else {
            section[key] = value;
        }
    }

    Json before_;
    const Project& project_;
    std::span<const std::string> sprites_;
    std::set<std::string> own_keys_;
    std::vector<std::string> targets_;
};

void change_top(Json& root, const Json& values) {
    for (const auto& item : values.items()) {
        const Json value = tidied(item.key(), item.value());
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

}  // namespace

void change_settings(Json& root, const Catalogue& catalogue, std::span<const std::string> sprites, const Json& values) {
    as_object(values, "values");
    if (sprites.empty()) return change_top(root, values);
    SettingsChange(root, catalogue, sprites).apply_to(root, values);
}

}  // namespace celmill::editor

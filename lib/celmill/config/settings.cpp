#include "celmill/config/settings.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/choice.h"
#include "celmill/base/text.h"
#include "celmill/config/values.h"

namespace celmill {
namespace {

const Settings& default_settings() {
    static const Settings settings;
    return settings;
}

void copy_setting(const Setting& setting, const Settings& from, Settings& to) {
    setting.field.copy(from, to);
    to.stated.erase(setting.name);
    if (const auto found = from.stated.find(setting.name); found != from.stated.end()) to.stated.insert(*found);
}

/// Null if the setting has an effect.
const IgnoredWhen* reason_to_ignore(const Setting& setting, const Settings& settings, bool has_a_font) {
    if (setting.is_used != nullptr && setting.is_used(settings)) return nullptr;
    const auto found = std::ranges::find_if(setting.ignored_when, [&](const IgnoredWhen* reason) {
        return reason != nullptr && reason->holds(settings) && !(reason->unless_a_font && has_a_font);
    });
    return found == setting.ignored_when.end() ? nullptr : *found;
}

}  // namespace

Provenance Settings::provenance(std::string_view key) const {
    const auto found = stated.find(key);
    return found == stated.end() ? Provenance() : found->second;
}

ExportOptions Settings::exports_for(const Sprite& sprite) const {
    ExportOptions options = exports;
    if (sprite.origin.dark_ink && !overrides_art("ink")) options.device.ink = Ink::dark;
    return options;
}

bool Setting::needs_a_section() const {
    return is_for_a_sprite() &&
           (art_may_state || topic == Topic::reading || topic == Topic::preparing || topic == Topic::animation);
}

const Setting* find_setting(std::string_view name) {
    const std::span<const Setting> rows = settings_table();
    const auto found = std::ranges::find(rows, name, &Setting::name);
    return found == rows.end() ? nullptr : &*found;
}

bool is_cut_key(std::string_view key) {
    const Setting* setting = find_setting(key);
    return setting != nullptr ? setting->cut == CutRole::key : key == "rects";
}

bool has_setting(std::span<const Assignment> assignments, std::string_view name) {
    return std::ranges::count(assignments, find_setting(name), &Assignment::setting) > 0;
}

void apply(const Assignment& assignment, Settings& settings, Provenance from) {
    const Setting& setting = *assignment.setting;
    if (setting.clear != nullptr) setting.clear(settings);
    for (const std::string& value : assignment.values) {
        if (setting.kind == Kind::integer) parse_whole(value, setting.low, setting.high);
        if ((setting.kind == Kind::path || setting.kind == Kind::paths) && value.empty())
            fail(Rule::bad_setting, "the path is empty", "write . for the current folder");
        if (setting.kind == Kind::words) {
            for (const std::string_view word : words(value, ", ")) setting.field.parse(settings, word);
        } else {
            setting.field.parse(settings, value);
        }
    }
    if (settings.to.empty()) fail(Rule::bad_setting, "no format is named", suggestion("", format_names()));
    record_provenance(setting.name, from, settings);
}

void record_provenance(std::string_view key, Provenance from, Settings& settings) {
    if (is_cut_key(key)) {
        std::erase_if(settings.stated, [](const auto& each) { return is_cut_key(each.first); });
        settings.read.is_unconfirmed = false;
    }
    settings.stated[key] = from;
}

void set_cut(Settings& settings, StatedCut cut) {
    settings.read.overrides.cut = std::move(cut);
    settings.read.overrides.cell.reset();
}

bool asks_for(const Settings& settings, const Setting& setting) {
    return settings.stated.contains(setting.name) &&
           (setting.default_counts || !setting.field.equal(settings, default_settings()));
}

bool is_default(const Assignment& assignment) {
    Settings alone;
    return succeeds([&] { apply(assignment, alone); }) && !asks_for(alone, *assignment.setting);
}

void inherit_from_joined(Settings& part, const Settings& joined) {
    const bool has_own_cut = part.read.overrides.cell || part.read.overrides.cut;
    for (const Setting& row : settings_table()) {
        const bool has_own = part.overrides_art(row.name) || (has_own_cut && row.cut != CutRole::none);
        if (row.applies_to == AppliesTo::part && !has_own) copy_setting(row, joined, part);
    }
    part.digest = digest_of(part.digest, joined.digest);
}

void adopt_from_parts(Settings& joined, std::span<const Settings* const> parts) {
    for (const Setting& row : settings_table()) {
        if (row.applies_to != AppliesTo::shared && row.applies_to != AppliesTo::joined) continue;
        const auto is_as_first = [&](const Settings* part) { return row.field.equal(*part, *parts[0]); };
        if (row.field.equal(joined, default_settings()) && std::ranges::all_of(parts, is_as_first))
            copy_setting(row, *parts[0], joined);
    }
}

void leave_to_joined(Settings& part, const Settings& joined, bool has_its_name) {
    for (const Setting& row : settings_table()) {
        if ((row.applies_to == AppliesTo::once || row.applies_to == AppliesTo::joined) && row.field.equal(part, joined))
            copy_setting(row, default_settings(), part);
    }
    std::erase_if(part.read.boxes, [&](const Box& box) { return std::ranges::count(joined.read.boxes, box) > 0; });
    std::erase_if(part.read.animations, [&](const NamedAnimation& own) {
        return has_its_name || std::ranges::count(joined.read.animations, own.place, &NamedAnimation::place) > 0;
    });
}

Settings without_moving_frames(Settings settings) {
    for (const Setting& row : settings_table()) {
        if (row.moves_frames) copy_setting(row, default_settings(), settings);
    }
    return settings;
}

Diagnostics ignored_settings(std::span<const Settings* const> of_sprites, bool has_a_font) {
    std::map<std::string_view, const IgnoredWhen*> reasons;  // null once any sprite uses the setting
    std::set<const Settings*> seen;
    for (const Settings* settings : of_sprites) {
        if (!seen.insert(settings).second) continue;
        for (const Setting& row : settings_table()) {
            if (!asks_for(*settings, row)) continue;
            const IgnoredWhen* reason = reason_to_ignore(row, *settings, has_a_font);
            if (reason == nullptr || !reasons.contains(row.name)) reasons[row.name] = reason;
        }
    }
    std::map<std::pair<std::string_view, std::string_view>, std::vector<std::string>> flags_by_cause;
    for (const auto& [name, reason] : reasons) {
        if (reason != nullptr) flags_by_cause[{reason->cause, reason->hint}].push_back(fmt::format("--{}", name));
    }
    Diagnostics notes;
    for (const auto& [why, flags] : flags_by_cause) {
        notes.push_back(note(
            Rule::ignored_setting,
            fmt::format("{} {} nothing: {}", join(flags, ", "), flags.size() == 1 ? "changes" : "change", why.first),
            std::string(why.second)));
    }
    return notes;
}

Diagnostics settings_ignored_in_a_map(const Settings& settings) {
    Diagnostics notes;
    for (const auto& [key, from] : settings.stated) {
        const Setting* row = find_setting(key);  // null for "rects"
        if (row != nullptr && (row->for_maps || !asks_for(settings, *row))) continue;
        notes.push_back(note(Rule::ignored_setting,
                             fmt::format("{}{} changes nothing in a map", row != nullptr ? "--" : "", key),
                             "change the map in Tiled; --scale resizes it"));
    }
    return notes;
}

}  // namespace celmill

#include "celmill/editor/saved_file.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/glob.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/commands/init.h"
#include "celmill/commands/json_edit.h"
#include "celmill/config/project_file.h"

namespace celmill::editor {
namespace {

std::set<Path> paths_in_settings(const ProjectFile& file) {
    std::set<Path> paths;
    const auto add = [&](std::span<const Assignment> assignments) {
        for (const auto& [setting, values] : assignments) {
            if (setting->kind == Kind::path || setting->kind == Kind::paths) paths.insert(values.begin(), values.end());
        }
    };
    add(file.top);
    for (const SpriteSection& section : file.sections) add(section.assignments);
    return paths;
}

using Keys = std::vector<std::string>;

bool is_same_value(const Json* a, const Json* b) {
    return a == nullptr || b == nullptr ? a == b : *a == *b;
}

const Json* member_of(const Json* object, std::string_view key) {
    return object == nullptr ? nullptr : find_member(*object, key);
}

Keys keys_of(const Json* object) {
    Keys keys;
    if (object == nullptr || !object->is_object()) return keys;
    for (const auto& item : object->items()) keys.push_back(item.key());
    return keys;
}

Keys keys_that_differ(const Json* a, const Json* b, Keys keys) {
    std::erase_if(keys, [&](const std::string& key) { return is_same_value(member_of(a, key), member_of(b, key)); });
    return keys;
}

Keys operator+(Keys keys, const Keys& more) {
    keys.insert(keys.end(), more.begin(), more.end());
    return keys;
}

/// One value in the three files of a merge. A null pointer is a key that is not there.
struct Sides {
    const Json* base = nullptr;
    const Json* mine = nullptr;
    const Json* theirs = nullptr;

    Sides at(std::string_view key) const {
        return {member_of(base, key), member_of(mine, key), member_of(theirs, key)};
    }
    bool i_changed(const Keys& keys) const { return !keys_that_differ(base, mine, keys).empty(); }
    bool they_changed(const Keys& keys) const { return !keys_that_differ(base, theirs, keys).empty(); }

    /// Theirs first, unless mine were put in another order, which matters among globs.
    Keys keys_in_order() const {
        Keys before = keys_of(base);
        Keys after = keys_of(mine);
        std::erase_if(before, [&](const std::string& key) { return member_of(mine, key) == nullptr; });
        std::erase_if(after, [&](const std::string& key) { return member_of(base, key) == nullptr; });
        Keys all = before == after ? keys_of(theirs) + keys_of(mine) : keys_of(mine) + keys_of(theirs);
        std::set<std::string> seen;
        std::erase_if(all, [&](const std::string& key) { return !seen.insert(key).second; });
        return all;
    }
};

/// What a value of a project file is.
enum class Place : std::uint8_t { top, sections, section, sets, animations, animation, names, other };

Place place_below(Place place, std::string_view key) {
    if (place == Place::top)
        return key == "sprites" ? Place::sections : key == "animation_sets" ? Place::sets : Place::other;
    if (place == Place::sections) return Place::section;
    if (place == Place::sets || (place == Place::section && key == "animations")) return Place::animations;
    if (place == Place::animations) return Place::animation;
    return place != Place::names && (key == "boxes" || key == "events") ? Place::names : Place::other;
}

class Merger {
public:
    explicit Merger(Keys& conflicts) : conflicts_(conflicts) {}

    /// No value is a key that is not there.
    std::optional<Json> merged(Sides sides, Place place, const std::string& path) {
        if (is_same_value(sides.theirs, sides.base) || is_same_value(sides.theirs, sides.mine))
            return copy_of(sides.mine);
        // A section that I left alone may still outrank one of my globs.
        if (is_same_value(sides.mine, sides.base) && (place != Place::section || !is_under_my_glob()))
            return copy_of(sides.theirs);
        std::map<const Json*, Json> long_forms;
        for (const Json** side : {&sides.base, &sides.mine, &sides.theirs}) {
            if (place == Place::animation && *side != nullptr && !(*side)->is_object() && !(*side)->is_null())
                *side = &(long_forms[*side] = Json::object({{"frames", **side}}));
        }
        // An object that only holds others goes when it is empty. Any other that went was removed as a whole.
        const bool only_holds = place != Place::animation && place != Place::other;
        const auto has_keys = [&](const Json* side) { return side == nullptr ? only_holds : side->is_object(); };
        if (has_keys(sides.mine) && has_keys(sides.theirs)) {
            Json both = merged_keys(sides, place, path.empty() ? "" : path + '.');
            if (!both.empty()) return copy_of(&both);
            if (only_holds) return std::nullopt;
        }
        conflicts_.push_back(path);
        return copy_of(sides.mine);
    }

private:
    static std::optional<Json> copy_of(const Json* value) {
        return value == nullptr ? std::optional<Json>() : std::optional<Json>(std::in_place, *value);
    }

    Json merged_keys(const Sides& sides, Place place, const std::string& prefix) {
        if (place == Place::sections) note_my_globs(sides);
        const Keys mine_stand = place == Place::animation                        ? clashes_in_animation(sides)
                                : place == Place::section || place == Place::top ? clashes_in_settings(sides)
                                                                                 : Keys();
        Json both = Json::object();
        for (const std::string& key : sides.keys_in_order()) {
            const Sides member = sides.at(key);
            if (place == Place::sections) section_ = key;
            if (std::ranges::count(mine_stand, key) == 0) {
                if (std::optional<Json> value = merged(member, place_below(place, key), prefix + key))
                    add_member(both, key, std::move(*value));
                continue;
            }
            if (member.mine != nullptr) add_member(both, key, *member.mine);
            const bool is_lost =
                !is_same_value(member.theirs, member.base) && !is_same_value(member.theirs, member.mine);
            if (is_lost && key != "unconfirmed") conflicts_.push_back(prefix + key);
        }
        return both;
    }

    /// The rate can be stated in two ways, and holds, events and a list of durations count the frames.
    static Keys clashes_in_animation(const Sides& sides) {
        const auto is_list = [](const Json* ms) { return ms != nullptr && ms->is_array(); };
        const bool has_durations = is_list(sides.at("ms").mine) || is_list(sides.at("ms").theirs);
        const Keys timing = has_durations ? Keys{"fps", "ms", "holds"} : Keys{"fps", "ms"};
        const Keys frames{"frames", "row", "column"};
        const Keys entries = frames + Keys{"events"} + (has_durations ? timing : Keys{"holds"});
        const bool frames_clash = (sides.i_changed(frames) && sides.they_changed(entries)) ||
                                  (sides.they_changed(frames) && sides.i_changed(entries));
        const bool frames_agree = keys_that_differ(sides.mine, sides.theirs, frames).empty();
        return (frames_clash && !frames_agree ? entries : Keys()) +
               (sides.i_changed(timing) && sides.they_changed(timing) ? timing : Keys());
    }

    /// A sheet is cut in one way, and an answer is no longer a guess.
    Keys clashes_in_settings(const Sides& sides) const {
        const auto is_named = [](const Json* rects) { return rects != nullptr && rects->is_object(); };
        if (is_named(sides.at("rects").mine) && is_named(sides.at("rects").theirs)) return {};
        const Keys answer = cut_keys_ + Keys{"unconfirmed"};
        if (sides.they_changed(answer) && (sides.i_changed(answer) || is_under_my_glob()))
            return answer + Keys{"margin", "spacing", "island-gap"};
        return sides.i_changed({"series"}) && sides.they_changed({"series"}) ? Keys{"unconfirmed"} : Keys();
    }

    bool is_under_my_glob() const {
        return std::ranges::any_of(
            my_globs_, [&](const std::string& glob) { return glob != section_ && glob_matches(glob, section_); });
    }

    void note_my_globs(const Sides& sections) {
        for (const std::string& pattern : keys_of(sections.mine)) {
            if (pattern.find_first_of("*{") != std::string::npos && sections.at(pattern).i_changed(cut_keys_))
                my_globs_.push_back(pattern);
        }
    }

    Keys cut_keys_{"cell", "grid", "rects"};
    Keys& conflicts_;
    Keys my_globs_;        ///< whose cut I changed, which a section under a sprite's own name would outrank
    std::string section_;  ///< the key of the one that is being merged
};

}  // namespace

SavedFile::SavedFile(Request request) : request_(std::move(request)) {
    const Path file = request_.project_file_path();
    std::vector<Path> art = request_.art;
    if (files().exists(file)) {
        const Project project(request_);
        if (project.file().path.empty()) {
            fail_at(
                file.generic_string(), Rule::bad_usage,
                fmt::format("its \"art\" does not hold {}, so the editor has nowhere to save", art[0].generic_string()),
                "add the folder to \"art\", or name another file with --project");
        }
        art = project.art();
        std::erase(request_.art, file);
    } else {
        if (art.empty()) art = {usual_art(files())};
        request_.art.clear();
    }
    for (const Path& root : art) {
        if (!files().exists(root))
            fail_at(root.generic_string(), Rule::missing_art, "there is no such file or folder",
                    "name the art's folder");
    }
    request_.project_file = file;
    // That key narrows what `check` looks at, and must hide nothing here.
    request_.flags.push_back({find_setting("animation"), {}});
    new_text_ = with_content("{}\n", new_project_json(art, files(), file.parent_path()));
    read();
}

Bytes SavedFile::bytes() const {
    return files().exists(path()) ? read_text_bytes(files(), path()) : new_text_;
}

std::string SavedFile::version() const {
    return files().exists(path()) ? fmt::format("{:016x}", digest(bytes())) : "";
}

std::string SavedFile::read() {
    std::string text = decode_text(bytes());
    const ProjectFile file = parse_project_file(path(), text);
    known_art_.insert(file.art.begin(), file.art.end());
    known_paths_.merge(paths_in_settings(file));
    return text;
}

void SavedFile::check_paths(const ProjectFile& draft) const {
    const auto refuse = [&](const Path& named, std::string_view what) {
        fail_at(path().generic_string(), Rule::bad_setting, fmt::format("'{}' {}", named.generic_string(), what),
                "the editor cannot add such a path; write it in the file with a text editor");
    };
    for (const Path& root : draft.art) {
        if (!known_art_.contains(root)) refuse(root, "is not the project's art");
    }
    for (const Path& named : paths_in_settings(draft)) {
        const auto holds_it = [&](const Path& folder) {
            return is_within(files().canonical(named), files().canonical(folder));
        };
        if (!known_paths_.contains(named) && !holds_it(path().parent_path()) &&
            std::ranges::none_of(known_art_, holds_it))
            refuse(named, "lies outside the project's folder");
    }
}

Project SavedFile::project_of(const std::string& draft) const {
    check_paths(parse_project_file(path(), draft));
    Request request = request_;
    request.project_text = draft;
    return Project(std::move(request));
}

Project SavedFile::project_to_build(const std::string& draft) const {
    return files().exists(path()) && decode_text(bytes()) == draft ? Project(request_) : project_of(draft);
}

void SavedFile::save(const std::string& draft, std::string_view expected_version) const {
    project_of(draft);
    const Bytes before = bytes();
    if (expected_version != version()) {
        fail_at(path().generic_string(), Rule::stale, "it was changed elsewhere, so it was not saved",
                "merge your changes into it, or discard them");
    }
    const Bytes after = with_text(before, draft);
    if (after != before || !files().exists(path())) save_file(files(), path(), after);
}

Json merged_project(const Json& base, const Json& mine, const Json& theirs, std::vector<std::string>& conflicts) {
    return Merger(conflicts).merged({&base, &mine, &theirs}, Place::top, {}).value_or(Json::object());
}

}  // namespace celmill::editor

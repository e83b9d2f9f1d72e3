#include "celmill/project/project_file.h"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/path.h"

namespace celmill {
namespace {

/// A value as it would be typed after a flag. A list of numbers, such as frames, is joined with commas.
std::string as_typed(const Json& json) {
    if (json.is_string()) return as_string(json, {});
    if (json.is_null() || json.is_object())
        fail(Rule::bad_setting, fmt::format("{} is not a value for it", json.is_null() ? "null" : "an object"),
             "write it as you would after the flag, in quotes");
    if (json.is_number_float()) return decimal(as_number(json, {}), 6);
    if (!json.is_array()) return to_line(json);
    std::vector<std::string> items;
    for (const Json& item : as_array(json, {})) items.push_back(as_typed(item));
    return join(items, ",");
}

std::vector<std::string> as_list(const Json& json) {
    if (!json.is_array()) return {as_string(json, "it")};
    std::vector<std::string> items;
    for (const Json& item : as_array(json, {})) items.push_back(as_string(item, "each item"));
    return items;
}

[[noreturn]] void fail_unknown_key(std::string_view key, const std::vector<std::string>& known) {
    fail(Rule::bad_setting, "there is no such key", suggestion(key, known));
}

Rect parse_box(const Json& json) {
    const bool is_list = json.is_array() && as_array(json, {}).size() == 4;
    if (!is_list && !json.is_object())
        fail(Rule::bad_setting, "it is not a box", R"(write {"x": 2, "y": 4, "w": 12, "h": 12} or [2, 4, 12, 12])");
    const auto part = [&](std::size_t index, std::string_view key, int low) {
        return as_integer(is_list ? as_array(json, {})[index] : member_at(json, key), key, low, INT16_MAX);
    };
    return {part(0, "x", -INT16_MAX), part(1, "y", -INT16_MAX), part(2, "w", 1), part(3, "h", 1)};
}

class Reader {
public:
    explicit Reader(const Path& path) : file_{.path = path}, shown_path_(path.generic_string()) {}

    ProjectFile read(std::string_view text) {
        attempt(faults_, shown_path_, [&] {
            const Json root = parse_json(text);
            // A later version may have other keys, so this comes before any complaint about them.
            if (const Json* version = find_member(root, "version");
                version != nullptr && as_number(*version, "version") != project_file_version) {
                fail(Rule::bad_setting,
                     fmt::format("it is of version {}, and this celmill reads version {}", to_line(*version),
                                 project_file_version),
                     "install a newer celmill, or correct \"version\"");
            }
            each_key(root, [this](const std::string& key, const Json& value) { read_top(key, value); });
        });
        if (!faults_.empty()) throw SettingsError(std::move(faults_));
        return std::move(file_);
    }

private:
    /// Reads each member on its own, so that one fault does not hide the next, and puts the key before each.
    void each_key(const Json& object, const std::function<void(const std::string&, const Json&)>& read_member) {
        std::set<std::string_view> seen;
        for (const auto& member : as_object(object, keys_.empty() ? "the file" : "it")) {
            keys_.push_back(member.first);
            Diagnostics fault;
            attempt(fault, shown_path_, [&] {
                if (!seen.insert(member.first).second)
                    fail(Rule::bad_setting, "the key is there twice", "merge the two");
                read_member(member.first, member.second);
            });
            if (!fault.empty()) fault[0].message = fmt::format("\"{}\": {}", join(keys_, "."), fault[0].message);
            append(faults_, std::move(fault));
            keys_.pop_back();
        }
    }

    Path beside(std::string_view path) const {
        return path.empty() ? Path() : normal_path(file_.path.parent_path() / stated_path(path));
    }

    Assignment read_setting(const std::string& key, const Json& value, std::vector<std::string> other_keys) const {
        const Setting* setting = find_setting(key);
        if (setting == nullptr) {
            for (const Setting& each : settings_table()) other_keys.emplace_back(each.name);
            fail_unknown_key(key, other_keys);
        }
        Assignment assignment{setting, setting->is_list() ? as_list(value) : std::vector{as_typed(value)}};
        if (setting->kind == Kind::path) assignment.values[0] = beside(as_string(value, "it")).generic_string();
        Settings scratch;
        apply(assignment, scratch);
        return assignment;
    }

    void read_top(const std::string& key, const Json& value) {
        if (key == "version" || key == "$schema") return;
        if (key == "art") {
            for (const std::string& path : as_list(value)) file_.art.push_back(beside(path));
        } else if (key == "sprites") {
            each_key(value,
                     [this](const std::string& pattern, const Json& section) { read_section(pattern, section); });
        } else if (key == "animations" || key == "boxes") {
            fail(Rule::bad_setting, "it belongs to a sprite",
                 R"(put it under a name, as in "sprites": {"hero": {...}}; "*" matches every sprite)");
        } else {
            file_.top.push_back(read_setting(key, value, {"version", "art", "sprites"}));
        }
    }

    void read_section(const std::string& pattern, const Json& json) {
        SpriteSection& section = file_.sections.emplace_back(
            SpriteSection{.pattern = normal_name(pattern), .digest = digest(to_line(json))});
        each_key(json, [&](const std::string& key, const Json& value) {
            if (key == "animations") {
                each_key(value, [&](const std::string& name, const Json& animation) {
                    section.animations.push_back(read_animation(name, animation));
                });
            } else if (key == "boxes") {
                each_key(value, [&](const std::string& name, const Json& box) {
                    section.boxes.push_back({name, parse_box(box)});
                });
            } else if (!section.assignments.emplace_back(read_setting(key, value, {"animations", "boxes"}))
                            .setting->for_a_sprite) {
                fail(Rule::bad_setting, "it holds for the whole project", "move it to the top of the file");
            }
        });
    }

    NamedAnimation read_animation(const std::string& name, const Json& json) {
        if (name.empty())
            fail(Rule::bad_setting, "an animation needs a name", "call it \"default\" if it is the only one");
        if (!json.is_object()) return {.name = name, .frames = parse_frames(as_typed(json))};
        NamedAnimation animation{.name = name};
        each_key(json, [&](const std::string& key, const Json& value) {
            if (key == "frames") {
                animation.frames = parse_frames(as_typed(value));
            } else if (key == "row") {
                animation.row = as_integer(value, "it", 0, limits::frames);
            } else if (key == "holds") {
                for (const Json& hold : as_array(value, "it"))
                    animation.holds.push_back(as_integer(hold, "each hold", 1, longest_hold));
            } else if (key == "fps") {
                animation.fps = Rate::parse(as_typed(value));
            } else if (key == "mode") {
                animation.mode = parse_choice<Mode>(as_typed(value));
            } else {
                fail_unknown_key(key, {"frames", "row", "holds", "fps", "mode"});
            }
        });
        if (animation.row && !animation.frames.empty())
            fail(Rule::bad_setting, "it has both a row and frames", "keep one");
        return animation;
    }

    ProjectFile file_;
    std::string shown_path_;
    Diagnostics faults_;
    std::vector<std::string> keys_;
};

}  // namespace

ProjectFile parse_project_file(const Path& path, std::string_view text) {
    ProjectFile file = Reader(path).read(text);
    // The default is a path like any other in the file.
    file.top.insert(file.top.begin(),
                    {find_setting("out"), {below(path.parent_path(), Settings().out).generic_string()}});
    return file;
}

ProjectFile read_project_file(const FileSystem& files, const Path& path) {
    Diagnostics faults;
    std::string text;
    if (!attempt(faults, path.generic_string(), [&] { text = read_text(files, path); }))
        throw SettingsError(std::move(faults));
    return parse_project_file(path, text);
}

}  // namespace celmill

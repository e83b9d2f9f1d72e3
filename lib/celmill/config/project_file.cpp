#include "celmill/config/project_file.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/choice.h"
#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/config/values.h"

namespace celmill {
namespace {

/// Walks the objects of a JSON file that a person wrote. Each member is read on its own, so that one fault does not
/// hide the next, and each fault gets its line and its key.
class KeyReader {
public:
    /// Borrows `root`, which was parsed from `text`.
    KeyReader(std::string path, std::string_view text, const Json& root) : path_(std::move(path)) {
        const std::vector<int> all = json_key_lines(text);
        std::span<const int> lines = all;
        lines_.reserve(all.size());
        number_members(root, lines);
    }

    void each_key(const Json& object, const std::function<void(const std::string&, const Json&)>& read) {
        std::set<std::string_view> seen;
        for (const auto& member : as_object(object, keys_.empty() ? "the file" : "it")) {
            if (is_stopped_) return;
            keys_.push_back(member.first);
            const int outer_line = std::exchange(line_, lines_[&member.second]);
            Diagnostics fault;
            attempt(fault, path_, [&] {
                if (!seen.insert(member.first).second)
                    fail(Rule::bad_setting, "the key is there twice", "merge the two");
                read(member.first, member.second);
            });
            if (!fault.empty())
                fault[0].message = fmt::format("line {}: \"{}\": {}", line_, join(keys_, "."), fault[0].message);
            append(faults_, std::move(fault));
            keys_.pop_back();
            line_ = outer_line;
        }
    }

    /// Of the member that is being read: `"sprites.hero.cell", on line 7 of celmill.json`.
    std::string place() const { return fmt::format("\"{}\", on line {} of {}", join(keys_, "."), line_, path_); }

    /// No more members are read.
    void stop() { is_stopped_ = true; }

    Diagnostics take_faults() { return std::move(faults_); }

private:
    void number_members(const Json& json, std::span<const int>& lines) {
        if (!json.is_structured()) return;
        for (const Json& value : json) {
            if (json.is_object() && !lines.empty()) {
                lines_.emplace(&value, lines.front());
                lines = lines.subspan(1);
            }
            number_members(value, lines);
        }
    }

    std::string path_;
    std::unordered_map<const Json*, int> lines_;
    std::vector<std::string> keys_;
    int line_ = 1;
    bool is_stopped_ = false;
    Diagnostics faults_;
};

[[noreturn]] void fail_unknown_key(std::string_view key, const std::vector<std::string>& known) {
    fail(Rule::bad_setting, "there is no such key", suggestion(key, known));
}

Delay parse_ms(const Json& json) {
    constexpr double longest_ms = 1e9;
    const double ms =
        json.is_number() ? as_number(json, {}) : static_cast<double>(parse_integer(as_typed(json)).value_or(0));
    if (ms < 1 || ms > longest_ms)
        fail(Rule::bad_setting, fmt::format("{} is not a duration", to_line(json).substr(0, 40)),
             "give milliseconds from 1 to 1000000000, such as 450, or a list with one for each frame");
    return {std::llround(ms * 1000), 1'000'000};
}

std::vector<Event> read_events(const Json& json, KeyReader& reader) {
    if (!json.is_object())
        fail(Rule::bad_setting, "it is not an object", R"(name entries by their index, as in {"1": "step"})");
    std::vector<Event> events;
    reader.each_key(json, [&](const std::string& key, const Json& names) {
        const auto entry = static_cast<int>(parse_whole(key, 0, limits::frames));
        for (std::string& name : names.is_null() ? std::vector<std::string>() : as_list(names)) {
            if (name.empty()) fail(Rule::bad_setting, "an event needs a name", "such as \"step\"");
            events.push_back({entry, std::move(name)});
        }
    });
    std::ranges::stable_sort(events, {}, &Event::entry);
    return events;
}

void read_animation_key(const std::string& key, const Json& value, NamedAnimation& animation, KeyReader& reader) {
    if (key == "frames") {
        animation.frames = parse_frames(as_typed(value));
    } else if (key == "row" || key == "column") {
        (key == "row" ? animation.row : animation.column) = as_integer(value, "it", 0, limits::frames);
    } else if (key == "holds") {
        for (const Json& hold : as_array(value, "it"))
            animation.holds.push_back(as_integer(hold, "each hold", 1, longest_hold));
    } else if (key == "fps") {
        animation.fps = Rate::parse(as_typed(value));
    } else if (key == "ms" && value.is_array() && !value.empty()) {
        for (const Json& ms : value) animation.delays.push_back(parse_ms(ms));
    } else if (key == "ms") {
        animation.delays = {parse_ms(value)};
    } else if (key == "mode") {
        animation.mode = parse_choice<Mode>(as_typed(value));
    } else if (key == "flip") {
        animation.flip = parse_choice<Flip>(as_typed(value));
    } else if (key == "events") {
        animation.events = read_events(value, reader);
    } else {
        for (const std::string& rule : as_list(value)) animation.allow.push_back(parse_allowable_rule(rule));
    }
}

AnimationEdit read_animation(const std::string& name, const Json& json, KeyReader& reader) {
    static const std::vector<std::string> keys{"frames", "row",  "column", "holds",  "fps",
                                               "ms",     "mode", "flip",   "events", "allow"};
    if (name.empty()) fail(Rule::bad_setting, "an animation needs a name", "call it \"default\" if it is the only one");
    AnimationEdit edit{.stated = {.name = name, .place = reader.place()}, .is_null = json.is_null()};
    NamedAnimation& animation = edit.stated;
    if (!json.is_object()) {
        if (!edit.is_null) animation.frames = parse_frames(as_typed(json));
        return edit;
    }
    reader.each_key(json, [&](const std::string& key, const Json& value) {
        if (std::ranges::count(keys, key) == 0) fail_unknown_key(key, keys);
        value.is_null() ? edit.null_keys.push_back(key) : read_animation_key(key, value, animation, reader);
    });
    if (animation.row && animation.column)
        fail(Rule::bad_setting, "it has both a row and a column", "keep one; \"frames\" counts within it");
    if (animation.fps && !animation.delays.empty()) fail(Rule::bad_setting, "it has both fps and ms", "keep one");
    if (!animation.holds.empty() && animation.delays.size() > 1)
        fail(Rule::bad_setting, "it has both holds and a list of ms", "keep one");
    return edit;
}

/// The keys of a section that are not settings.
const std::vector<std::string>& section_keys() {
    static const std::vector<std::string> keys{"animations", "use", "boxes", "rects", "from", "rename", "unconfirmed"};
    return keys;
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

Rect parse_frame_rect(const Json& json) {
    if (!json.is_object() && (!json.is_array() || json.size() != 4))
        fail(Rule::bad_setting, fmt::format("{} is not a rectangle", to_line(json).substr(0, 40)),
             R"(write [[x, y, w, h], ...] for frames, or {"door": [x, y, w, h]} for sprites)");
    const Rect rect = parse_box(json);
    if (rect.x < 0 || rect.y < 0)
        fail(Rule::bad_setting, to_text(rect) + " starts outside the picture", "x and y count from 0");
    return rect;
}

/// A name that the file gives a sprite.
std::string parse_sprite_name(std::string_view text) {
    std::string name = normal_name(text);
    if (!stays_inside(name) || name.find_first_of("*?\\") != std::string::npos || printable(name) != name)
        fail(Rule::bad_setting, fmt::format("'{}' cannot name a sprite", text),
             R"(write a name such as "hero" or "npc/guard")");
    return name;
}

class ProjectFileReader {
public:
    ProjectFileReader(const Path& path, std::string_view text, const Json& root)
        : file_{.path = path}, root_(root), keys_(path.generic_string(), text, root) {}

    ProjectFile read() {
        // The sets come first, wherever they stand, since sections name them.
        keys_.each_key(root_, [this](const std::string& key, const Json& value) {
            if (key == "animation_sets") read_sets(value);
        });
        Diagnostics faults = keys_.take_faults();
        // The second pass finds a repeated key again.
        std::erase_if(faults, [](const Diagnostic& fault) {
            return fault.message.find("\"animation_sets") == std::string::npos;
        });
        keys_.each_key(root_, [this](const std::string& key, const Json& value) { read_top(key, value); });
        append(faults, keys_.take_faults());
        if (!faults.empty()) throw SettingsError(std::move(faults));
        return std::move(file_);
    }

private:
    struct AnimationSet {
        std::vector<AnimationEdit> animations;
        std::uint64_t digest = 0;
    };

    Path beside(std::string_view path) const {
        return path.empty() ? Path() : normal_path(file_.path.parent_path() / stated_path(path));
    }

    static const Setting& setting_called(const std::string& key, const std::vector<std::string>& other_keys) {
        if (const Setting* setting = find_setting(key)) return *setting;
        std::vector<std::string> known = other_keys;
        for (const Setting& each : settings_table()) known.emplace_back(each.name);
        fail_unknown_key(key, known);
    }

    Assignment read_setting(const Setting& setting, const Json& value) const {
        Assignment assignment{&setting, setting.is_list() ? as_list(value) : std::vector{as_typed(value)}};
        if (setting.kind == Kind::path) assignment.values[0] = beside(as_string(value, "it")).generic_string();
        if (setting.kind == Kind::paths) {
            for (std::string& path : assignment.values) path = beside(path).generic_string();
        }
        Settings scratch;
        apply(assignment, scratch);
        return assignment;
    }

    /// A range of frames, or the name of a set, takes a few bytes to write and far more to hold.
    void count_towards_limits(const NamedAnimation& animation) {
        constexpr std::int64_t most_animations = 1'000'000;
        constexpr std::int64_t most_frames = 16'000'000;
        frames_ += std::max({count_of(animation.frames), count_of(animation.holds), count_of(animation.delays),
                             animation.events ? count_of(*animation.events) : 0});
        if (++animations_ <= most_animations && frames_ <= most_frames) return;
        keys_.stop();
        fail(Rule::limit,
             fmt::format("the file is over the limit of {} animations or {} frames in all", most_animations,
                         most_frames),
             "split the project; a set counts each time that it is used");
    }

    /// Reads an object of animations by name: a section's "animations", or one of the "animation_sets".
    std::vector<AnimationEdit> read_animations(const Json& json) {
        std::vector<AnimationEdit> edits;
        keys_.each_key(json, [&](const std::string& name, const Json& value) {
            count_towards_limits(edits.emplace_back(read_animation(name, value, keys_)).stated);
        });
        return edits;
    }

    void read_sets(const Json& json) {
        keys_.each_key(json, [this](const std::string& name, const Json& set) {
            AnimationSet& known = sets_[normal_name(name)];
            known = {read_animations(set), digest(to_line(set))};
        });
    }

    void read_top(const std::string& key, const Json& value) {
        if (key == "version" || key == "$schema" || key == "animation_sets") return;
        if (key == "art") {
            for (const std::string& path : as_list(value)) file_.art.push_back(beside(path));
        } else if (key == "sprites") {
            keys_.each_key(value,
                           [this](const std::string& pattern, const Json& json) { read_section(pattern, json); });
        } else if (std::ranges::count(section_keys(), key) > 0) {
            fail(Rule::bad_setting, "it belongs to a sprite",
                 R"(put it under a name, as in "sprites": {"hero": {...}}; "*" matches every sprite)");
        } else {
            file_.top.push_back(
                read_setting(setting_called(key, {"version", "art", "sprites", "animation_sets"}), value));
        }
    }

    void read_section(const std::string& pattern, const Json& json) {
        SpriteSection section{.pattern = checked_glob(normal_name(pattern)), .digest = digest(to_line(json))};
        int cuts = 0;
        keys_.each_key(json, [&](const std::string& key, const Json& value) {
            const bool is_setting = std::ranges::count(section_keys(), key) == 0;
            const Setting* setting = is_setting ? &setting_called(key, section_keys()) : nullptr;
            if (is_setting && !setting->is_for_a_sprite())
                fail(Rule::bad_setting, "it holds for the whole project", "move it to the top of the file");
            if (value.is_null()) return section.null_keys.push_back(key);
            if (is_cut_key(key) && ++cuts > 1)
                fail(Rule::bad_setting, "the section already says how the sheet is cut",
                     "keep one of cell, grid and rects");
            is_setting ? section.assignments.push_back(read_setting(*setting, value))
                       : read_section_key(key, value, section);
        });
        file_.sections.push_back(std::move(section));
    }

    void read_section_key(const std::string& key, const Json& value, SpriteSection& section) {
        if ((key == "from" || key == "rename") && section.pattern.find_first_of("*?") != std::string::npos)
            fail(Rule::bad_setting, "it is for one sprite, not for a glob", "put it under an exact name");
        if (key == "animations") {
            section.animations = read_animations(value);
        } else if (key == "use") {
            use_sets(as_list(value), section);
        } else if (key == "boxes") {
            keys_.each_key(value, [&](const std::string& name, const Json& box) {
                box.is_null() ? section.null_boxes.push_back(name) : section.boxes.push_back({name, parse_box(box)});
            });
        } else if (key == "rects") {
            section.rects = read_rects(value);
        } else if (key == "from") {
            parse_sprite_name(section.pattern);
            section.parts = read_parts(value);
        } else if (key == "rename") {
            section.new_name = read_new_name(as_string(value, "it"), section.pattern);
        } else {
            section.is_unconfirmed = as_bool(value, "it");
        }
    }

    void use_sets(const std::vector<std::string>& names, SpriteSection& section) {
        section.used.emplace();
        for (const std::string& name : names) {
            const auto set = sets_.find(normal_name(name));
            if (set == sets_.end()) {
                std::vector<std::string> known;
                for (const auto& each : sets_) known.push_back(each.first);
                fail(Rule::bad_setting, fmt::format("\"animation_sets\" has no set '{}'", name),
                     known.empty() ? R"(add "animation_sets": {"walker": {"walk": {"row": 1}}} at the top of the file)"
                                   : suggestion(name, known));
            }
            for (const AnimationEdit& edit : set->second.animations) count_towards_limits(edit.stated);
            append(*section.used, set->second.animations);
            section.digest = digest_of(section.digest, set->second.digest);
        }
    }

    std::optional<StatedRects> read_rects(const Json& json) {
        if (!json.is_structured() || json.empty())
            fail(Rule::bad_setting, "it has no rectangle", R"(write [[x, y, w, h], ...], or {"door": [x, y, w, h]})");
        limits::check_frames("the list", std::ssize(json));
        const auto rects = std::make_shared<std::vector<Box>>();
        StatedRects stated{rects, keys_.place()};
        if (json.is_array()) {
            for (const Json& rect : json) rects->push_back({{}, parse_frame_rect(rect)});
            return stated;
        }
        keys_.each_key(json, [&](const std::string& name, const Json& rect) {
            if (name.find('/') != std::string::npos)
                fail(Rule::bad_setting, "the name has a / in it", "write _ instead");
            rects->push_back({parse_sprite_name(name), parse_frame_rect(rect)});
        });
        return rects->empty() ? std::nullopt : std::optional(std::move(stated));
    }

    std::vector<StatedPart> read_parts(const Json& json) {
        if (json.empty() || !(json.is_structured() || json.is_string()))
            fail(Rule::bad_setting, "it names no sprite",
                 R"(write {"idle": "Knight/Idle"} for animations, or ["grass", "rock"] for frames)");
        std::vector<StatedPart> parts;
        if (!json.is_object()) {
            for (const std::string& name : as_list(json))
                parts.push_back({{}, checked_glob(normal_name(name)), keys_.place()});
            return parts;
        }
        keys_.each_key(json, [&](const std::string& animation, const Json& name) {
            if (animation.empty()) fail(Rule::bad_setting, "an animation needs a name", "such as \"idle\"");
            parts.push_back({animation, normal_name(as_string(name, "it")), keys_.place()});
        });
        return parts;
    }

    /// A sprite's settings are found under both its names, so each name must stand for one sprite.
    std::string read_new_name(std::string_view text, const std::string& old_name) {
        std::string name = parse_sprite_name(text);
        if (name == old_name) return {};
        if (!renamed_.emplace(name).second || !renamed_.emplace(old_name).second)
            fail(Rule::bad_setting, "another \"rename\" has one of these two names",
                 "choose a name that no other sprite has or had");
        return name;
    }

    ProjectFile file_;
    const Json& root_;
    KeyReader keys_;
    std::map<std::string, AnimationSet> sets_;
    std::set<std::string> renamed_;
    std::int64_t animations_ = 0;
    std::int64_t frames_ = 0;
};

Json parse_root(const Path& path, std::string_view text) {
    Json root;
    Diagnostics faults;
    attempt(faults, path.generic_string(), [&] {
        root = parse_json(text);
        as_object(root, "the file");
        // A later version may have other keys, so this comes before any complaint about them.
        const Json* version = find_member(root, "version");
        if (version == nullptr || as_number(*version, "version") == project_file_version) return;
        fail(Rule::bad_setting,
             fmt::format("it is of version {}, and this celmill reads version {}", to_line(*version),
                         project_file_version),
             "install a newer celmill, or correct \"version\"");
    });
    if (!faults.empty()) throw SettingsError(std::move(faults));
    return root;
}

}  // namespace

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

Json from_typed(const std::string& text) {
    const std::optional<std::int64_t> number = parse_integer(text);
    return number && std::to_string(*number) == text ? Json(*number) : Json(text);
}

ProjectFile parse_project_file(const Path& path, std::string_view text) {
    const Json root = parse_root(path, text);
    ProjectFile file = ProjectFileReader(path, text, root).read();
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

#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/config/read_options.h"
#include "celmill/export/formats.h"
#include "celmill/export/job.h"
#include "celmill/qa/qa_options.h"

namespace celmill {

/// Which sprites share an atlas.
enum class Grouping : std::uint8_t { sprite, folder, all };

constexpr auto choice_names(Grouping /*tag*/) {
    return std::to_array<std::string_view>({"sprite", "folder", "all"});
}

/// Whether the data of a Godot or Unity project is read.
enum class EngineUse : std::uint8_t { automatic, off };

constexpr auto choice_names(EngineUse /*tag*/) {
    return std::to_array<std::string_view>({"auto", "off"});
}

/// The places that state settings, from the lowest precedence. What the art states ranks just above `top`.
enum class Level : std::uint8_t { none, top, section, flag };

/// Where a setting's value came from.
struct Provenance {
    Level level = Level::none;
    int section = 0;  ///< under `Level::section`, an index into the project file's sections
};

/// Every setting, for one sprite or for the run as a whole. Each stage is handed only its own part.
struct Settings {
    ReadOptions read;
    ExportOptions exports;
    QaOptions qa;
    Grouping grouping = Grouping::sprite;
    std::vector<const Format*> to{&formats().front()};
    std::vector<Path> template_files;  ///< the project reads them, and adds their formats to `to`
    std::vector<std::string> companions;
    bool names_atlases = false;  ///< some sprite may have an "atlas-name"
    std::vector<std::string> exclude;
    EngineUse engine = EngineUse::automatic;  ///< off with a project file that does not state it
    std::vector<std::string> only_sprites;
    std::vector<std::string> only_animations;
    std::vector<Rule> allow;
    Path palette_file;  ///< the project reads it into the device options
    Path out = "out";
    Path depfile;
    Path depfile_target;
    int jobs = 0;
    bool verify = false;
    bool watch = false;
    bool strict = false;
    bool quiet = false;

    /// The cache key: it changes with any setting that may change the sprite's outputs or diagnostics.
    std::uint64_t digest = 0;
    std::map<std::string_view, Provenance> stated;  ///< by key

    Provenance provenance(std::string_view key) const;
    bool overrides_art(std::string_view key) const { return provenance(key).level > Level::top; }
    bool allows(Rule rule) const { return std::ranges::count(allow, rule) > 0; }

    /// `exports`, with the ink that the sprite's art states unless a section or a flag gives another.
    ExportOptions exports_for(const Sprite& sprite) const;
};

/// Resolved settings never change, so sprites that match the same sections share them.
using SharedSettings = std::shared_ptr<const Settings>;

/// The stage that a setting is for. Each command takes the settings of some topics.
enum class Topic : std::uint8_t { output, build, reading, preparing, animation, atlas, device, qa, narrowing, run };

constexpr auto choice_names(Topic /*tag*/) {
    return std::to_array<std::string_view>({"What to write", "Building", "Reading the art", "Preparing frames",
                                            "Animations", "Atlases", "Devices", "The screen", "Choosing sprites",
                                            "Messages and threads"});
}

/// How a value is written.
enum class Kind : std::uint8_t {
    flag,     ///< true or false
    integer,  ///< from `low` to `high`
    text,     ///< in JSON also a number, or a list of numbers
    path,     ///< in a project file, relative to that file
    words,    ///< a list, which commas may part
    globs,    ///< a list
    paths,    ///< a list of `path`
};

/// What a setting applies to. The last five differ only where sprites are joined.
enum class AppliesTo : std::uint8_t {
    project,  ///< it cannot differ between sprites
    sprite,   ///< a part and the joined sprite each follow their own value
    part,     ///< a part that has no value of its own takes the joined sprite's
    once,     ///< a value that both have is carried out on the joined sprite alone
    shared,   ///< a value that all parts have is the joined sprite's too, if that has none
    joined,   ///< both `shared` and `once`, so that one character has one box and one scale
};

enum class CutRole : std::uint8_t {
    none,
    key,     ///< it says how a sheet is cut, and replaces any other cut key
    detail,  ///< it has a meaning only with a cut, and so a part with a cut of its own does not inherit it
};

/// The members of `Settings` that a setting fills.
struct SettingField {
    /// Gets text of the right kind, a list one item at a time. Throws an `Error` for a bad value.
    void (*parse)(Settings&, std::string_view) = nullptr;
    bool (*equal)(const Settings&, const Settings&) = nullptr;
    void (*copy)(const Settings& from, Settings& to) = nullptr;
};

/// A reason why a setting changes nothing in a build.
struct IgnoredWhen {
    bool (*holds)(const Settings&) = nullptr;
    std::string_view cause;
    std::string_view hint;
    bool unless_a_font = false;  ///< the reason does not hold if any sprite is a font
};

/// A flag, and the key of the same name in celmill.json. The row is all that the code knows of a setting: the help,
/// the schema, the cache key, joining and the notes of ignored settings come from it.
struct Setting {
    std::string_view name;
    Topic topic = Topic::run;
    Kind kind = Kind::text;
    std::string_view value;  ///< stands for the value in the help
    std::string_view help;
    int low = 0;
    int high = 0;
    std::vector<std::string> (*choices)() = nullptr;
    SettingField field;
    void (*clear)(Settings&) = nullptr;  ///< for a list that replaces an earlier one, instead of adding to it
    /// Throws an `Error` for repeats of the flag that should not override each other.
    void (*check_repeats)(std::span<const std::string> values) = nullptr;

    AppliesTo applies_to = AppliesTo::sprite;
    CutRole cut = CutRole::none;
    bool in_cache_key = true;
    bool for_maps = true;         ///< false if it would pull a map's tiles apart
    bool moves_frames = false;    ///< it changes the numbers of frames, or the places in them
    bool art_may_state = false;   ///< though its topic is not one of reading, preparing and animation
    bool default_counts = false;  ///< stating the default value says more than stating nothing
    bool is_for_one_run = false;  ///< `init` does not write it down

    /// The first reason that holds is the one given, unless `is_used` holds.
    std::array<const IgnoredWhen*, 4> ignored_when{};
    bool (*is_used)(const Settings&) = nullptr;

    bool is_list() const { return kind >= Kind::words; }
    bool is_for_a_sprite() const { return applies_to != AppliesTo::project; }

    /// Whether the top of the file would not do for it what the flag does, which is to override the art.
    bool needs_a_section() const;
};

std::span<const Setting> settings_table();

/// Null if there is none of that name.
const Setting* find_setting(std::string_view name);

/// Whether the key says how a sheet is cut: "rects", or a setting of `CutRole::key`.
bool is_cut_key(std::string_view key);

/// A setting with the value, or values, that someone gave it.
struct Assignment {
    const Setting* setting = nullptr;
    std::vector<std::string> values;
};

/// Whether any of `assignments` is of the setting of that name.
bool has_setting(std::span<const Assignment> assignments, std::string_view name);

/// Throws an `Error` if a value is bad.
void apply(const Assignment& assignment, Settings& settings, Provenance from = {Level::flag});

/// Records where a key was stated. A cut key replaces the others, and confirms the cut.
void record_provenance(std::string_view key, Provenance from, Settings& settings);

/// Replaces whatever cell or cut was stated before.
void set_cut(Settings& settings, StatedCut cut);

/// Fills the members that follow from several settings, once all have been applied.
void derive_settings(Settings& settings);

/// Whether the setting is stated, and says more than its absence would.
bool asks_for(const Settings& settings, const Setting& setting);

/// Whether the value is sound, and says no more than the setting's absence would.
bool is_default(const Assignment& assignment);

// Joined sprites. `AppliesTo` says what each of these does to a setting.

void inherit_from_joined(Settings& part, const Settings& joined);
void adopt_from_parts(Settings& joined, std::span<const Settings* const> parts);
/// `has_its_name` if the two matched the same sections, so that all the animations are the joined sprite's.
void leave_to_joined(Settings& part, const Settings& joined, bool has_its_name);

/// With every setting that `moves_frames` at its default, so that each frame has its cell's number and coordinates.
Settings without_moving_frames(Settings settings);

/// Notes of the settings that change nothing in a build, for any of the sprites that have them. Each is named once.
Diagnostics ignored_settings(std::span<const Settings* const> of_sprites, bool has_a_font);

/// Notes of the settings that a map has and cannot follow.
Diagnostics settings_ignored_in_a_map(const Settings& settings);

}  // namespace celmill

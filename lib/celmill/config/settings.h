#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/path.h"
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

/// Every setting, for one sprite or for the run as a whole. Each stage is handed only its own part.
struct Settings {
    ReadOptions read;
    ExportOptions exports;
    QaOptions qa;
    Grouping grouping = Grouping::sprite;
    std::vector<const Format*> to{&formats().front()};
    bool is_to_stated = false;
    std::vector<Path> template_files;  ///< the project reads them, and adds their formats to `to`
    std::vector<std::string> companions;
    bool names_atlases = false;  ///< some sprite may have an "atlas-name"
    std::vector<std::string> exclude;
    std::vector<std::string> only_sprites;
    std::vector<std::string> only_animations;
    std::vector<Rule> allow;
    std::set<std::string_view> output_settings;  ///< the names of the atlas and device settings that ask for something
    Path palette_file;                           ///< the project reads it into the device options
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
    bool ink_overrides_art = false;  ///< a section or a flag gives it

    bool allows(Rule rule) const { return std::ranges::count(allow, rule) > 0; }

    /// `exports`, with the ink that the sprite's art states unless a section or a flag gives another.
    ExportOptions exports_for(const Sprite& sprite) const;
};

/// Resolved settings never change, so sprites that match the same sections share them.
using SharedSettings = std::shared_ptr<const Settings>;

/// What a setting is about. Commands take the settings of some topics.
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

/// A flag, and the key of the same name in celmill.json. The help, the manual and the schema come from these.
struct Setting {
    std::string_view name;
    Topic topic = Topic::run;
    Kind kind = Kind::text;
    std::string_view value;  ///< stands for the value in the help
    std::string_view help;
    bool for_a_sprite = true;  ///< may differ between sprites
    int low = 0;
    int high = 0;
    std::vector<std::string> (*choices)() = nullptr;

    /// Gets text of the right kind, a list one item at a time. Throws an `Error` for a bad value.
    void (*apply)(Settings&, std::string_view) = nullptr;
    /// For a list that replaces an earlier one, instead of adding to it.
    void (*clear)(Settings&) = nullptr;

    bool is_list() const { return kind >= Kind::words; }
};

std::span<const Setting> settings_table();

/// Null if there is none of that name.
const Setting* find_setting(std::string_view name);

/// Replaces whatever cell or cut was stated before.
void set_cut(Settings& settings, StatedCut cut);

/// A setting with the value, or values, that someone gave it.
struct Assignment {
    const Setting* setting = nullptr;
    std::vector<std::string> values;
};

/// Throws an `Error` if a value is bad.
void apply(const Assignment& assignment, Settings& settings);

}  // namespace celmill

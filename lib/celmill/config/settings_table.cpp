#include <algorithm>
#include <tuple>
#include <type_traits>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/config/settings.h"
#include "celmill/config/values.h"
#include "celmill/device/layout.h"

namespace celmill {
namespace {

using Text = std::string_view;

/// Finds a member of one of the structs within `Settings`. Those of `ArtSettings` are the overrides.
template <class AnySettings, class Group, class Value>
auto& member_of(AnySettings& s, Value Group::* member) {
    using Found = std::conditional_t<std::is_const_v<AnySettings>, const Group, Group>;
    const auto groups = std::tie(s, s.read, s.read.open, s.read.overrides, s.exports, s.exports.atlas, s.exports.device,
                                 s.qa, s.qa.refresh);
    return std::get<Found&>(groups).*member;
}

template <class Group, class Value>
void copy_member(const Settings& from, Settings& to, Value Group::* member) {
    member_of(to, member) = member_of(from, member);
    if constexpr (std::is_same_v<Group, ArtSettings>) to.read.defaults.*member = from.read.defaults.*member;
}

template <auto parser, auto... members>
struct Members {
    static void parse(Settings& settings, Text text) {
        if constexpr (std::is_invocable_v<decltype(parser), Settings&, Text>) {
            parser(settings, text);
        } else {
            ((member_of(settings, members) = parser(text)), ...);
        }
    }
    static bool equal(const Settings& a, const Settings& b) {
        return ((member_of(a, members) == member_of(b, members)) && ...);
    }
    static void copy(const Settings& from, Settings& to) { (copy_member(from, to, members), ...); }
};

/// `parser` either returns the value for the members, or takes the `Settings` too and sets them itself.
template <auto parser, auto... members>
constexpr SettingField field{Members<parser, members...>::parse, Members<parser, members...>::equal,
                             Members<parser, members...>::copy};

template <auto member, auto parser>
void add_item(Settings& settings, Text text) {
    member_of(settings, member).push_back(parser(text));
}

template <auto parser, auto member>
constexpr SettingField list_field = field<add_item<member, parser>, member>;

template <auto member>
void clear_list(Settings& settings) {
    member_of(settings, member).clear();
}

std::string verbatim(Text text) {
    return std::string(text);
}

Path cleaned_path(Text text) {
    return normal_path(text);
}

std::string glob_of_names(Text text) {
    return checked_glob(normal_name(text));
}

std::int64_t parse_max_pixels(Text text) {
    return parse_whole(text, 1, std::int64_t{1} << 46);
}

std::string checked_key_pattern(Text text) {
    filled_key(text, {});
    return std::string(text);
}

std::optional<int> parse_threshold(Text text) {
    return text == "auto" ? std::nullopt : std::optional<int>(parse_whole(text, 0, 255));
}

/// For an integer setting, whose range `apply` has checked.
int number(Text text) {
    return static_cast<int>(parse_whole(text, INT32_MIN, INT32_MAX));
}

bool writes(const Settings& settings, Text format) {
    return std::ranges::count(settings.to, format, &Format::name) > 0;
}

bool writes_frame_keys(const Settings& settings) {
    return std::ranges::any_of(settings.to, [](const Format* format) {
        return format->templates != nullptr || format->keys == Keys::of_both;
    });
}

bool writes_animation_keys(const Settings& settings) {
    return writes_frame_keys(settings) || std::ranges::count(settings.to, Keys::of_animations, &Format::keys) > 0;
}

void add_format(Settings& settings, Text name) {
    const Format* format = &find_format(name);
    if (!writes(settings, format->name)) settings.to.push_back(format);
    if (writes(settings, "header") && writes(settings, "c"))
        fail(Rule::bad_setting, "header and c write the same files",
             "choose one: c defines the data once, for firmware of several files");
}

bool is_plain_word(Text name) {
    return !name.empty() &&
           std::ranges::all_of(name, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; });
}

void add_companion(Settings& settings, Text name) {
    if (!is_plain_word(name))
        fail(Rule::bad_setting, fmt::format("'{}' cannot name companions", name), "write normal for hero_normal.png");
    if (std::ranges::count(settings.companions, fold_case(name)) == 0) settings.companions.push_back(fold_case(name));
    limits::check_list("companions", settings.companions.size());
}

void add_template(Settings& settings, Text file) {
    settings.template_files.push_back(normal_path(file));
    limits::check_list("templates", settings.template_files.size());
}

void set_atlas_name(Settings& settings, Text name) {
    if (trim(name).empty()) fail(Rule::bad_setting, "the name is empty", "give a name, such as ui");
    settings.read.atlas_name = normal_name(name);
}

void set_name(Settings& settings, Text name) {
    if (!is_plain_word(name) || fold_case(name) == "celmill") {
        fail(Rule::bad_setting, fmt::format("'{}' cannot name the shared files", name),
             "use letters, digits, _ and -, and not the runtime's name, celmill");
    }
    settings.exports.project_name = name;
}

void set_cell(Settings& settings, Text text) {
    const std::string word = fold_case(trim(text));
    if (word == "whole") return set_cut(settings, WholeCell{});
    if (word == "islands") return set_cut(settings, Islands{});
    if (!word.empty() && is_letter(word[0]) && word.find_first_of("0123456789") == std::string::npos)
        fail(Rule::bad_setting, fmt::format("'{}' is not a size", text),
             "write WxH, such as 16x16; or whole; or islands");
    settings.read.overrides.cell = parse_size(text);
    settings.read.overrides.cut.reset();
}

void set_grid(Settings& settings, Text text) {
    set_cut(settings, GridByCount{parse_shape(text)});
}

void set_chars(Settings& settings, Text text) {
    settings.read.chars = code_points(text);
    // So that the rows of a sheet can be written as lines.
    std::erase_if(settings.read.chars, [](char32_t c) { return c == '\n' || c == '\r'; });
    if (settings.read.chars.empty())
        fail(Rule::bad_setting, "there is no character", "give one for each cell, such as 0123456789");
}

void set_fps(Settings& settings, Text text) {
    settings.read.overrides.fps = Rate::parse(text);
    for (NamedAnimation& overridden : settings.read.animations) {
        overridden.fps.reset();
        overridden.delays.clear();
    }
}

void set_mode(Settings& settings, Text text) {
    settings.read.overrides.mode = parse_choice<Mode>(text);
    for (NamedAnimation& overridden : settings.read.animations) overridden.mode.reset();
}

void set_frames(Settings& settings, Text text) {
    settings.read.overrides.frames = parse_frames(text);
    settings.read.animations.clear();
}

/// Whoever names two key colours expects both to become clear.
void check_one_key_colour(std::span<const std::string> values) {
    const auto is_last = [&](const std::string& value) { return fold_case(value) == fold_case(values.back()); };
    if (std::ranges::all_of(values, is_last)) return;
    fail(Rule::bad_usage, "--key-color takes one colour, but got " + join(values, " and "),
         "for sprites with different key colours, give each its \"key-color\" in celmill.json");
}

/// Asking for any part of a refresh asks for a screen's timing.
template <auto member, auto parser>
void set_refresh(Settings& settings, Text text) {
    settings.qa.refresh.*member = parser(text);
    settings.qa.on_screen = true;
}

template <auto parser, auto member>
constexpr SettingField refresh_field = field<set_refresh<member, parser>, member>;

// What a build writes, and so which settings it ignores.

bool writes_atlases(const Settings& settings) {
    return std::ranges::count(settings.to, Scope::atlas, &Format::scope) > 0;
}

bool writes_pages(const Settings& settings) {
    return writes_atlases(settings) || writes(settings, "tiled");
}

/// A budget counts the bytes that a device would get.
bool writes_for_no_device(const Settings& settings) {
    return std::ranges::none_of(settings.to, &Format::for_device) && !settings.qa.budget;
}

const LayoutInfo& layout_of(const Settings& settings) {
    return layout_info(settings.exports.device.layout);
}

bool writes_symbols(const Settings& settings) {
    return std::ranges::any_of(words("header c micropython circuitpython"),
                               [&](std::string_view name) { return writes(settings, name); });
}

bool writes_colour(const Settings& settings) {
    return layout_of(settings).is_colour() || (writes(settings, "circuitpython") && settings.exports.bmp_in_colour);
}

/// Pixel strings have one bit under any layout.
bool writes_only_colour(const Settings& settings) {
    return layout_of(settings).is_colour() && !writes(settings, "pixels");
}

bool writes_for_one_device(const Settings& settings, std::string_view format) {
    return std::ranges::count(settings.to, true, &Format::for_device) == 1 && writes(settings, format);
}

bool writes_only_pixel_strings(const Settings& settings) {
    return writes_for_one_device(settings, "pixels") && !settings.qa.budget;
}

/// Pixel strings hold no mask, but the mask bounds what is inverted.
bool inverts_pixel_strings(const Settings& settings) {
    return writes(settings, "pixels") && settings.exports.device.invert;
}

bool keeps_blank_cells(const Settings& settings) {
    return layout_of(settings).name.starts_with("arduboy");
}

// clang-format off
constexpr IgnoredWhen no_trimming_format{[](const Settings& s) { return !writes_atlases(s); },
    "no format of this build trims frames", "--crop shrinks a sprite in every format"};
constexpr IgnoredWhen no_atlas{no_trimming_format.holds, "this build writes no atlas", "add one, as with --to atlas"};
constexpr IgnoredWhen no_pages{[](const Settings& s) { return !writes_pages(s); }, no_atlas.cause, no_atlas.hint};
constexpr IgnoredWhen no_pages_or_strips{[](const Settings& s) { return !writes_pages(s) && !writes(s, "meta"); },
    "this build writes no pages or strips", "add an atlas, as with --to atlas"};
constexpr IgnoredWhen not_trimmed{[](const Settings& s) { return !s.exports.atlas.trim; }, "nothing is trimmed", "add --trim"};
constexpr IgnoredWhen no_grid{[](const Settings& s) { return s.exports.atlas.pack != Packing::grid && !writes(s, "tiled"); },
    "only a grid has them", "use --pack grid"};
constexpr IgnoredWhen no_frame_keys{[](const Settings& s) { return !writes_frame_keys(s); },
    "no format of this build has keys for frames", "add --to phaser, pixi, libgdx or sparrow, or a template"};
constexpr IgnoredWhen no_animation_keys{[](const Settings& s) { return !writes_animation_keys(s); },
    "no format of this build has keys for animations", "add one, as with --to phaser"};
constexpr IgnoredWhen no_meta{[](const Settings& s) { return !writes(s, "meta"); },
    "this build writes no meta lines", "add --to meta"};
constexpr IgnoredWhen no_device{writes_for_no_device,
    "no format of this build is for a device", "add one, as with --to header"};
constexpr IgnoredWhen no_atlas_or_device{writes_for_no_device,
    "this build writes no atlas, and nothing for a device", "add one, as with --to atlas"};
constexpr IgnoredWhen only_pixel_strings{writes_only_pixel_strings,
    "pixel strings are always plain and of one bit", "add a format, as with --to header"};
constexpr IgnoredWhen no_symbols{[](const Settings& s) { return !writes_symbols(s); },
    "this build writes no symbols", "add --to header, c or micropython"};
constexpr IgnoredWhen colour_layout{writes_only_colour, "the layout is one of colour", "use a 1-bit or grey --layout"};
constexpr IgnoredWhen no_colour_reduction{
    [](const Settings& s) {
        return writes_only_colour(s) && layout_of(s).name == "lvgl-argb8888" && !s.exports.device.colors && s.palette_file.empty();
    },
    "no colours are reduced", "add --colors or --palette"};
constexpr IgnoredWhen no_colours{[](const Settings& s) { return !writes_colour(s); },
    "the layout has no colours", "use --layout indexed"};
constexpr IgnoredWhen always_masked{[](const Settings& s) { return layout_of(s).masking == Masking::within; },
    "the layout always keeps which pixels are clear", "leave it out"};
constexpr IgnoredWhen never_masked{[](const Settings& s) { return layout_of(s).masking == Masking::none; },
    "the layout has no clear pixels", "use --layout lvgl-rgb565a8"};
constexpr IgnoredWhen no_micropython{[](const Settings& s) { return !writes(s, "micropython"); },
    "this build writes nothing for MicroPython", "use --to micropython"};
constexpr IgnoredWhen alpha_ink{[](const Settings& s) { return s.exports.device.ink == Ink::alpha; },
    "the ink is alpha", "use --ink light or dark"};
constexpr IgnoredWhen no_font{[](const Settings&) { return true; }, "no sprite is a font", "add --kind font", true};

constexpr int longest_side = limits::image_side;

constexpr std::array table{
    Setting{.name = "to", .topic = Topic::output, .kind = Kind::words, .value = "FORMAT,...",
            .help = "what to write (default atlas)", .choices = format_names,
            .field = field<add_format, &Settings::to>, .clear = clear_list<&Settings::to>,
            .applies_to = AppliesTo::project},
    Setting{.name = "template", .topic = Topic::output, .kind = Kind::paths, .value = "FILE",
            .help = "write each atlas through this Mustache template, such as list.json.mustache",
            .field = field<add_template, &Settings::template_files>, .clear = clear_list<&Settings::template_files>,
            .applies_to = AppliesTo::project},
    Setting{.name = "name", .topic = Topic::output, .value = "NAME",
            .help = "the name of the files that all sprites share (default sprites)",
            .field = field<set_name, &ExportOptions::project_name>, .applies_to = AppliesTo::project},

    Setting{.name = "out", .topic = Topic::build, .kind = Kind::path, .value = "OUT",
            .help = "the folder to write (default out)", .field = field<cleaned_path, &Settings::out>,
            .applies_to = AppliesTo::project, .in_cache_key = false},
    Setting{.name = "depfile", .topic = Topic::build, .kind = Kind::path, .value = "FILE",
            .help = "list the inputs in this file, for Make or Ninja", .field = field<verbatim, &Settings::depfile>,
            .applies_to = AppliesTo::project, .in_cache_key = false},
    Setting{.name = "depfile-target", .topic = Topic::build, .kind = Kind::path, .value = "FILE",
            .help = "the file that the depfile's rule makes (default OUT/.celmill-manifest)",
            .field = field<verbatim, &Settings::depfile_target>, .applies_to = AppliesTo::project,
            .in_cache_key = false},
    Setting{.name = "verify", .topic = Topic::build, .kind = Kind::flag,
            .help = "write nothing, and fail if the output folder is out of date",
            .field = field<parse_flag, &Settings::verify>, .applies_to = AppliesTo::project, .in_cache_key = false},
    Setting{.name = "watch", .topic = Topic::build, .kind = Kind::flag, .help = "build again whenever the art changes",
            .field = field<parse_flag, &Settings::watch>, .applies_to = AppliesTo::project, .in_cache_key = false},

    Setting{.name = "cell", .topic = Topic::reading, .value = "WxH",
            .help = "the size of a sheet's cells (default: a guess); 'whole' for one frame; 'islands' for figures with no grid",
            .field = field<set_cell, &ArtSettings::cell, &ArtSettings::cut>, .applies_to = AppliesTo::part,
            .cut = CutRole::key, .for_maps = false},
    Setting{.name = "grid", .topic = Topic::reading, .value = "COLSxROWS",
            .help = "the columns and rows of a sheet, instead of --cell",
            .field = field<set_grid, &ArtSettings::cell, &ArtSettings::cut>, .applies_to = AppliesTo::part,
            .cut = CutRole::key, .for_maps = false},
    Setting{.name = "region", .topic = Topic::reading, .value = "X,Y,W,H",
            .help = "read only this part of each picture", .field = field<parse_region, &OpenOptions::region>,
            .applies_to = AppliesTo::part, .for_maps = false},
    Setting{.name = "island-gap", .topic = Topic::reading, .kind = Kind::integer, .value = "N",
            .help = "with --cell islands, join parts that are up to N pixels apart (default: chosen for each sheet)",
            .high = longest_side, .field = field<number, &ReadOptions::island_gap>, .applies_to = AppliesTo::part,
            .cut = CutRole::detail},
    Setting{.name = "count", .topic = Topic::reading, .kind = Kind::integer, .value = "N",
            .help = "the number of frames in a sheet", .low = 1, .high = limits::frames,
            .field = field<number, &ArtSettings::count>, .applies_to = AppliesTo::part, .cut = CutRole::detail},
    Setting{.name = "margin", .topic = Topic::reading, .value = "N|X,Y", .help = "where a sheet's grid starts",
            .field = field<parse_gap, &ArtSettings::margin>, .applies_to = AppliesTo::part, .cut = CutRole::detail},
    Setting{.name = "spacing", .topic = Topic::reading, .value = "N|X,Y", .help = "pixels between a sheet's cells",
            .field = field<parse_gap, &ArtSettings::spacing>, .applies_to = AppliesTo::part, .cut = CutRole::detail},
    Setting{.name = "series", .topic = Topic::reading, .value = "WHEN",
            .help = "whether numbered files are the frames of one sprite", .choices = names_of<Series>,
            .field = field<parse_choice<Series>, &ReadOptions::series>},
    Setting{.name = "join", .topic = Topic::reading, .value = "WHAT",
            .help = "with 'folder', the sprites of each folder become the animations of one sprite",
            .choices = names_of<Join>, .field = field<parse_choice<Join>, &ReadOptions::join>},
    Setting{.name = "kind", .topic = Topic::reading, .value = "KIND", .help = "what the frames are (default: a guess)",
            .choices = names_of<SpriteKind>, .field = field<parse_choice<SpriteKind>, &ArtSettings::kind>},
    Setting{.name = "chars", .topic = Topic::reading, .value = "TEXT",
            .help = "the characters of a font's cells, in order (default: ASCII from the space)",
            .field = field<set_chars, &ReadOptions::chars>, .applies_to = AppliesTo::joined},
    Setting{.name = "proportional", .topic = Topic::reading, .kind = Kind::flag,
            .help = "give each glyph of a font its own width", .field = field<parse_flag, &ReadOptions::proportional>,
            .applies_to = AppliesTo::joined, .ignored_when = {&no_font}},
    Setting{.name = "exclude", .topic = Topic::reading, .kind = Kind::globs, .value = "GLOB",
            .help = "files and folders to leave out", .field = list_field<glob_of_names, &Settings::exclude>,
            .applies_to = AppliesTo::project},
    Setting{.name = "engine", .topic = Topic::reading, .value = "WHEN",
            .help = "read a Godot or Unity project's cuts and animations (default: auto, but off with a project file)",
            .choices = names_of<EngineUse>, .field = field<parse_choice<EngineUse>, &Settings::engine>,
            .applies_to = AppliesTo::project, .default_counts = true},
    Setting{.name = "layer", .topic = Topic::reading, .kind = Kind::globs, .value = "GLOB",
            .help = "the Aseprite layers to draw (default: the visible ones)",
            .field = list_field<verbatim, &OpenOptions::layers>, .clear = clear_list<&OpenOptions::layers>,
            .applies_to = AppliesTo::part},
    Setting{.name = "max-pixels", .topic = Topic::reading, .value = "N",
            .help = "the limit on decoded pixels in one file (default 268435456)",
            .field = field<parse_max_pixels, &OpenOptions::max_pixels, &AtlasOptions::max_pixels>,
            .applies_to = AppliesTo::part},

    Setting{.name = "key-color", .topic = Topic::preparing, .value = "RRGGBB", .help = "make this colour transparent",
            .field = field<parse_colour, &OpenOptions::key_color>, .check_repeats = check_one_key_colour,
            .applies_to = AppliesTo::part},
    Setting{.name = "crop", .topic = Topic::preparing, .kind = Kind::flag,
            .help = "shrink a sprite to the box that holds the art of all its frames",
            .field = field<parse_flag, &ReadOptions::crop>, .applies_to = AppliesTo::joined, .for_maps = false,
            .moves_frames = true},
    Setting{.name = "scale", .topic = Topic::preparing, .value = "FACTOR", .help = "resize, such as by 2, 0.75 or 1/3",
            .field = field<parse_scale, &ReadOptions::scale>, .applies_to = AppliesTo::joined},
    Setting{.name = "resample", .topic = Topic::preparing, .value = "METHOD",
            .help = "how to resize (default auto: nearest for pixel art, smooth for painted art)",
            .choices = names_of<Resampling>, .field = field<parse_choice<Resampling>, &ReadOptions::resampling>,
            .applies_to = AppliesTo::shared},
    Setting{.name = "fit", .topic = Topic::preparing, .value = "WxH",
            .help = "shrink frames to fit this size, keeping their proportions",
            .field = field<parse_size, &ReadOptions::fit>, .applies_to = AppliesTo::joined, .for_maps = false},
    Setting{.name = "rotate", .topic = Topic::preparing, .value = "0|90|180|270", .help = "turn frames clockwise",
            .field = field<parse_choice<Turn>, &ReadOptions::turn>, .applies_to = AppliesTo::joined, .for_maps = false,
            .moves_frames = true},
    Setting{.name = "flip", .topic = Topic::preparing, .value = "AXIS",
            .help = "mirror frames; x swaps left with right", .choices = names_of<Flip>,
            .field = field<parse_choice<Flip>, &ReadOptions::flip>, .applies_to = AppliesTo::joined, .for_maps = false,
            .moves_frames = true},
    Setting{.name = "canvas", .topic = Topic::preparing, .value = "WxH", .help = "pad or crop frames to this size",
            .field = field<parse_size, &ReadOptions::canvas>, .applies_to = AppliesTo::joined, .for_maps = false,
            .moves_frames = true},
    Setting{.name = "background", .topic = Topic::preparing, .value = "RRGGBB", .help = "flatten frames onto a colour",
            .field = field<parse_colour, &ReadOptions::background>, .applies_to = AppliesTo::joined, .for_maps = false,
            .moves_frames = true},
    Setting{.name = "anchor", .topic = Topic::preparing, .value = "PLACE",
            .help = "where a small frame sits in a larger one (default bottom)", .choices = names_of<Anchor>,
            .field = field<parse_choice<Anchor>, &ReadOptions::anchor>},
    Setting{.name = "pivot", .topic = Topic::preparing, .value = "X,Y|PLACE",
            .help = "the point of a frame that goes at the sprite's position, such as 8,16 or bottom",
            .field = field<parse_pivot, &ArtSettings::pivot>, .applies_to = AppliesTo::once, .for_maps = false},

    Setting{.name = "fps", .topic = Topic::animation, .value = "RATE",
            .help = "frames a second, such as 12, 7.5 or 30000/1001 (default 6)",
            .field = field<set_fps, &ArtSettings::fps>, .for_maps = false},
    Setting{.name = "mode", .topic = Topic::animation, .value = "MODE",
            .help = "what happens at the end (default loop)", .choices = names_of<Mode>,
            .field = field<set_mode, &ArtSettings::mode>, .for_maps = false},
    Setting{.name = "frames", .topic = Topic::animation, .value = "LIST",
            .help = "the frames to play, such as 8,9,10 or 8-10", .field = field<set_frames, &ArtSettings::frames>,
            .applies_to = AppliesTo::once, .for_maps = false},
    Setting{.name = "row-animations", .topic = Topic::animation, .kind = Kind::flag,
            .help = "make an animation of each row of a sheet: row0, row1...",
            .field = field<parse_flag, &ReadOptions::row_animations>},
    Setting{.name = "drop-unused", .topic = Topic::animation, .kind = Kind::flag,
            .help = "leave out the frames that no animation plays",
            .field = field<parse_flag, &ReadOptions::drop_unused>, .applies_to = AppliesTo::joined,
            .moves_frames = true},
    Setting{.name = "merge-equal", .topic = Topic::animation, .kind = Kind::flag,
            .help = "keep only the first of identical frames", .field = field<parse_flag, &ReadOptions::merge_equal>,
            .applies_to = AppliesTo::joined, .moves_frames = true},

    Setting{.name = "atlas", .topic = Topic::atlas, .value = "GROUP",
            .help = "one atlas for each sprite, for each folder, or for all (default sprite)",
            .choices = names_of<Grouping>, .field = field<parse_choice<Grouping>, &Settings::grouping>,
            .applies_to = AppliesTo::project, .ignored_when = {&no_atlas}},
    Setting{.name = "atlas-name", .topic = Topic::atlas, .value = "NAME",
            .help = "put sprites on the atlas of this name", .field = field<set_atlas_name, &ReadOptions::atlas_name>,
            .applies_to = AppliesTo::shared, .ignored_when = {&no_atlas}},
    Setting{.name = "frame-key", .topic = Topic::atlas, .value = "PATTERN",
            .help = "what an engine calls each frame, made of {sprite} {index} {animation} {file} {stem}",
            .field = field<checked_key_pattern, &ReadOptions::frame_key>, .applies_to = AppliesTo::shared,
            .ignored_when = {&no_frame_keys}},
    Setting{.name = "animation-key", .topic = Topic::atlas, .value = "PATTERN",
            .help = "the same for each animation, such as {sprite}-{animation}",
            .field = field<checked_key_pattern, &ReadOptions::animation_key>, .applies_to = AppliesTo::shared,
            .ignored_when = {&no_animation_keys}},
    Setting{.name = "variants", .topic = Topic::atlas, .value = "SCALE,...",
            .help = "write each atlas at each of these scales, such as 1,0.5",
            .field = field<parse_variants, &AtlasOptions::variants>, .ignored_when = {&no_atlas}},
    Setting{.name = "companions", .topic = Topic::atlas, .kind = Kind::words, .value = "NAME,...",
            .help = "pack files such as hero_normal.png on pages of their own, laid out as hero.png is",
            .field = field<add_companion, &Settings::companions>, .clear = clear_list<&Settings::companions>,
            .applies_to = AppliesTo::project},
    Setting{.name = "pack", .topic = Topic::atlas, .value = "METHOD", .help = "how to lay frames out (default grid)",
            .choices = names_of<Packing>, .field = field<parse_choice<Packing>, &AtlasOptions::pack>,
            .ignored_when = {&no_atlas}},
    Setting{.name = "columns", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "the number of columns under --pack grid", .low = 1, .high = longest_side,
            .field = field<number, &AtlasOptions::columns>, .ignored_when = {&no_pages, &no_grid}},
    Setting{.name = "max-size", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "the longest side of a page (default 4096)", .low = 1, .high = longest_side,
            .field = field<number, &AtlasOptions::max_size>, .ignored_when = {&no_pages}},
    Setting{.name = "padding", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "transparent pixels between frames", .high = longest_side,
            .field = field<number, &AtlasOptions::padding>, .ignored_when = {&no_pages}},
    Setting{.name = "extrude", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "repeat each frame's edge N pixels outwards", .high = longest_side,
            .field = field<number, &AtlasOptions::extrude>, .ignored_when = {&no_pages}},
    Setting{.name = "pot", .topic = Topic::atlas, .kind = Kind::flag, .help = "make a page's sides powers of two",
            .field = field<parse_flag, &AtlasOptions::pot>, .ignored_when = {&no_pages}},
    Setting{.name = "trim", .topic = Topic::atlas, .kind = Kind::flag,
            .help = "cut off the transparent borders of frames", .field = field<parse_flag, &AtlasOptions::trim>,
            .ignored_when = {&no_trimming_format}},
    Setting{.name = "trim-alpha", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "the least alpha that trimming keeps (default 1)", .low = 1, .high = 255,
            .field = field<number, &AtlasOptions::trim_alpha>, .ignored_when = {&no_trimming_format, &not_trimmed}},
    Setting{.name = "bleed", .topic = Topic::atlas, .kind = Kind::flag,
            .help = "spread colours into transparent pixels, to avoid dark fringes",
            .field = field<parse_flag, &AtlasOptions::bleed>, .ignored_when = {&no_pages}},
    Setting{.name = "premultiply", .topic = Topic::atlas, .kind = Kind::flag, .help = "multiply colours by alpha",
            .field = field<parse_flag, &AtlasOptions::premultiply>, .ignored_when = {&no_atlas}},
    Setting{.name = "optimize", .topic = Topic::atlas, .kind = Kind::flag,
            .help = "take longer, to write smaller PNG files", .field = field<parse_flag, &AtlasOptions::optimize>,
            .ignored_when = {&no_pages_or_strips}},
    Setting{.name = "meta-size", .topic = Topic::atlas, .value = "WIDTH",
            .help = "which width --to meta writes (default strip)", .choices = names_of<MetaSize>,
            .field = field<parse_choice<MetaSize>, &ExportOptions::meta_size>, .ignored_when = {&no_meta}},

    Setting{.name = "ink", .topic = Topic::device, .value = "INK", .help = "which pixels are lit (default auto)",
            .choices = names_of<Ink>, .field = field<parse_choice<Ink>, &DeviceOptions::ink>, .art_may_state = true,
            .ignored_when = {&no_device, &colour_layout}},
    Setting{.name = "threshold", .topic = Topic::device, .value = "auto|N",
            .help = "the brightness, from 0 to 255, at which a pixel counts as light (default auto)",
            .field = field<parse_threshold, &DeviceOptions::threshold>,
            .ignored_when = {&no_device, &colour_layout, &alpha_ink}},
    Setting{.name = "dither", .topic = Topic::device, .value = "METHOD", .help = "how to show shades (default none)",
            .choices = names_of<Dither>, .field = field<parse_choice<Dither>, &DeviceOptions::dither>,
            .ignored_when = {&no_device, &no_colour_reduction}},
    Setting{.name = "layout", .topic = Topic::device, .value = "LAYOUT",
            .help = "the order of bits and bytes (default ssd1306; for circuitpython, indexed)", .choices = names_of<Layout>,
            .field = field<parse_choice<Layout>, &DeviceOptions::layout>, .default_counts = true,
            .ignored_when = {&no_device, &only_pixel_strings}, .is_used = keeps_blank_cells},
    Setting{.name = "colors", .topic = Topic::device, .kind = Kind::integer, .value = "N",
            .help = "the most colours in a device's sprite or on an atlas page, counting transparent as one", .low = 2,
            .high = 256, .field = field<number, &DeviceOptions::colors, &AtlasOptions::colors>,
            .ignored_when = {&no_atlas_or_device, &only_pixel_strings, &no_colours}, .is_used = writes_pages},
    Setting{.name = "palette", .topic = Topic::device, .kind = Kind::path, .value = "FILE",
            .help = "use only the colours of this .png, .gpl, .pal or .hex",
            .field = field<cleaned_path, &Settings::palette_file>,
            .ignored_when = {&no_device, &only_pixel_strings, &no_colours}},
    Setting{.name = "file-above", .topic = Topic::device, .value = "BYTES",
            .help = "MicroPython reads sprites larger than this from a file (default 2K)",
            .field = field<parse_bytes, &DeviceOptions::file_above>, .ignored_when = {&no_device, &no_micropython}},
    Setting{.name = "outline", .topic = Topic::device, .kind = Kind::flag, .help = "light the edge of each figure",
            .field = field<parse_flag, &DeviceOptions::outline>, .ignored_when = {&no_device, &colour_layout}},
    Setting{.name = "edges", .topic = Topic::device, .value = "WHEN",
            .help = "draw lines between colours of similar brightness (default auto: a colour figure is lit by contrast)",
            .choices = names_of<Edges>, .field = field<parse_choice<Edges>, &DeviceOptions::edges>,
            .ignored_when = {&no_device, &colour_layout}},
    Setting{.name = "invert", .topic = Topic::device, .kind = Kind::flag, .help = "swap lit and dark pixels",
            .field = field<parse_flag, &DeviceOptions::invert>, .ignored_when = {&no_device, &colour_layout}},
    Setting{.name = "mask", .topic = Topic::device, .kind = Kind::flag,
            .help = "add a mask, so that a sprite hides what is behind it",
            .field = field<parse_flag, &DeviceOptions::mask>,
            .ignored_when = {&no_device, &only_pixel_strings, &always_masked, &never_masked},
            .is_used = inverts_pixel_strings},
    Setting{.name = "compress", .topic = Topic::device, .kind = Kind::flag,
            .help = "compress each sprite, if that makes it smaller",
            .field = field<parse_flag, &DeviceOptions::compress>, .ignored_when = {&no_device, &only_pixel_strings}},
    Setting{.name = "prefix", .topic = Topic::device, .value = "TEXT",
            .help = "put this before every C or Python name", .field = field<verbatim, &DeviceOptions::prefix>,
            .ignored_when = {&no_device, &no_symbols}},
    Setting{.name = "budget", .topic = Topic::device, .value = "BYTES",
            .help = "fail if the sprites need more flash than this, such as 64K",
            .field = field<parse_bytes, &QaOptions::budget>, .applies_to = AppliesTo::project},

    Setting{.name = "hz", .topic = Topic::qa, .kind = Kind::integer, .value = "N",
            .help = "the screen's refresh rate (default 60)", .low = 1, .high = limits::fps,
            .field = refresh_field<number, &Refresh::hz>},
    Setting{.name = "player", .topic = Topic::qa, .value = "PLAYER", .help = "how the game keeps time (default exact)",
            .choices = names_of<Player>, .field = refresh_field<parse_choice<Player>, &Refresh::player>},
    Setting{.name = "stagger", .topic = Topic::qa, .kind = Kind::integer, .value = "N",
            .help = "how many refreshes a frame lasts under --player stagger", .low = 1, .high = limits::fps,
            .field = refresh_field<number, &Refresh::stagger>},
    Setting{.name = "screen", .topic = Topic::qa, .value = "WxH", .help = "the size of the device's screen",
            .field = field<parse_size, &QaOptions::screen>},
    Setting{.name = "bus", .topic = Topic::qa, .value = "KIND:HZ",
            .help = "the link to the screen, such as i2c:400k or spi:8M", .field = field<parse_bus, &QaOptions::bus>},

    Setting{.name = "sprite", .topic = Topic::narrowing, .kind = Kind::globs, .value = "GLOB",
            .help = "only these sprites, such as hero or 'enemies/*'",
            .field = list_field<glob_of_names, &Settings::only_sprites>, .clear = clear_list<&Settings::only_sprites>,
            .applies_to = AppliesTo::project, .in_cache_key = false},
    Setting{.name = "animation", .topic = Topic::narrowing, .kind = Kind::globs, .value = "GLOB",
            .help = "only these animations", .field = list_field<checked_glob, &Settings::only_animations>,
            .clear = clear_list<&Settings::only_animations>, .applies_to = AppliesTo::project, .in_cache_key = false},

    Setting{.name = "jobs", .kind = Kind::integer, .value = "N",
            .help = "the number of threads (default: one for each core)", .low = 1, .high = 1'024,
            .field = field<number, &Settings::jobs>, .applies_to = AppliesTo::project, .in_cache_key = false,
            .is_for_one_run = true},
    Setting{.name = "strict", .kind = Kind::flag, .help = "fail on a warning",
            .field = field<parse_flag, &Settings::strict>, .applies_to = AppliesTo::project, .in_cache_key = false},
    Setting{.name = "allow", .kind = Kind::words, .value = "RULE", .help = "silence a rule",
            .choices = allowable_rule_ids, .field = list_field<parse_allowable_rule, &Settings::allow>,
            .in_cache_key = false},
    Setting{.name = "quiet", .kind = Kind::flag, .help = "print no notes, progress or totals",
            .field = field<parse_flag, &Settings::quiet>, .applies_to = AppliesTo::project, .in_cache_key = false,
            .is_for_one_run = true},
};
// clang-format on

/// CircuitPython's sheets are in colour, unless the layout or a setting such as --ink asks for levels. If no other
/// format is for a device, checks and previews take the art as indexed too.
void derive_bmp_colour(Settings& settings) {
    const auto asks_for_levels = [&](const Setting& row) {
        return (row.name == "layout" || row.ignored_when[1] == &colour_layout) && asks_for(settings, row);
    };
    const bool by_default = std::ranges::none_of(table, asks_for_levels);
    settings.exports.bmp_in_colour = by_default || layout_of(settings).is_colour();
    if (by_default && writes_for_one_device(settings, "circuitpython"))
        settings.exports.device.layout = parse_choice<Layout>("indexed");
}

}  // namespace

std::span<const Setting> settings_table() {
    return table;
}

void derive_settings(Settings& settings) {
    derive_bmp_colour(settings);
    QaOptions& qa = settings.qa;
    // A setting that only devices use says that the art is bound for one.
    const auto asks_for_a_device = [&](const Setting& row) {
        return row.ignored_when[0] == &no_device && asks_for(settings, row);
    };
    const bool for_a_device = qa.screen || qa.bus || std::ranges::any_of(settings.to, &Format::for_device) ||
                              std::ranges::any_of(table, asks_for_a_device);
    qa.one_bit = for_a_device && is_one_bit(settings.exports.device.layout);
    settings.read.keeps_blank_cells = settings.read.is_font() || keeps_blank_cells(settings);
    // A script that asks for --verify waits for the answer.
    if (settings.verify && settings.provenance("verify").level > settings.provenance("watch").level)
        settings.watch = false;
}

}  // namespace celmill

#include "celmill/config/settings.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/limits.h"
#include "celmill/config/values.h"
#include "celmill/export/symbol.h"

namespace celmill {
namespace {

using Text = std::string_view;

/// For an integer setting, whose range `apply` has checked.
int number(Text text) {
    return static_cast<int>(parse_whole(text, INT32_MIN, INT32_MAX));
}

void add_format(Settings& settings, Text name) {
    const Format* format = &find_format(name);
    const auto has = [&](Text other) { return std::ranges::count(settings.to, other, &Format::name) > 0; };
    if (!has(format->name)) settings.to.push_back(format);
    if (has("header") && has("c"))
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

/// Asking for any part of a refresh asks for a screen's timing.
Refresh& refresh_of(Settings& settings) {
    settings.qa.on_screen = true;
    return settings.qa.refresh;
}

/// A setting asks for something unless it gives the default. A device setting that does says that the art is bound for
/// a device, as any layout does. "colors" does not, since atlases take it too.
void track_output_setting(const Setting& setting, Text value, Settings& settings) {
    const Settings unset;
    Settings alone;
    setting.apply(alone, value);
    if (setting.name == "layout" || alone.exports.device != unset.exports.device ||
        alone.exports.atlas != unset.exports.atlas || alone.exports.meta_size != unset.exports.meta_size ||
        alone.grouping != unset.grouping || !alone.palette_file.empty() || !alone.read.atlas_name.empty()) {
        settings.output_settings.insert(setting.name);
    } else {
        settings.output_settings.erase(setting.name);
    }
    settings.qa.one_bit = std::ranges::any_of(settings.output_settings, [](Text name) {
        return name != "colors" && find_setting(name)->topic == Topic::device;
    });
}

constexpr int longest_side = limits::image_side;

// clang-format off
constexpr std::array table{
    Setting{.name = "to", .topic = Topic::output, .kind = Kind::words, .value = "FORMAT,...",
            .help = "what to write (default atlas)", .for_a_sprite = false, .choices = format_names,
            .apply = add_format, .clear = [](Settings& s) { s.to.clear(); s.is_to_stated = true; }},
    Setting{.name = "template", .topic = Topic::output, .kind = Kind::paths, .value = "FILE",
            .help = "write each atlas through this Mustache template, such as list.json.mustache", .for_a_sprite = false,
            .apply = add_template,
            .clear = [](Settings& s) { s.template_files.clear(); }},
    Setting{.name = "name", .topic = Topic::output, .value = "NAME",
            .help = "the name of the files that all sprites share (default sprites)", .for_a_sprite = false, .apply = set_name},

    Setting{.name = "out", .topic = Topic::build, .kind = Kind::path, .value = "OUT",
            .help = "the folder to write (default out)", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.out = normal_path(v); }},
    Setting{.name = "depfile", .topic = Topic::build, .kind = Kind::path, .value = "FILE",
            .help = "list the inputs in this file, for Make or Ninja", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.depfile = v; }},
    Setting{.name = "depfile-target", .topic = Topic::build, .kind = Kind::path, .value = "FILE",
            .help = "the file that the depfile's rule makes (default OUT/.celmill-manifest)", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.depfile_target = v; }},
    Setting{.name = "verify", .topic = Topic::build, .kind = Kind::flag,
            .help = "write nothing, and fail if the output folder is out of date", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.verify = parse_flag(v); }},
    Setting{.name = "watch", .topic = Topic::build, .kind = Kind::flag,
            .help = "build again whenever the art changes", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.watch = parse_flag(v); }},

    Setting{.name = "cell", .topic = Topic::reading, .value = "WxH",
            .help = "the size of a sheet's cells (default: a guess); 'whole' for one frame; 'islands' for figures with no grid",
            .apply = set_cell},
    Setting{.name = "grid", .topic = Topic::reading, .value = "COLSxROWS",
            .help = "the columns and rows of a sheet, instead of --cell",
            .apply = [](Settings& s, Text v) { set_cut(s, GridByCount{parse_shape(v)}); }},
    Setting{.name = "region", .topic = Topic::reading, .value = "X,Y,W,H",
            .help = "read only this part of each picture",
            .apply = [](Settings& s, Text v) { s.read.open.region = parse_region(v); }},
    Setting{.name = "island-gap", .topic = Topic::reading, .kind = Kind::integer, .value = "N",
            .help = "with --cell islands, join parts that are up to N pixels apart (default: chosen for each sheet)", .high = longest_side,
            .apply = [](Settings& s, Text v) { s.read.island_gap = number(v); }},
    Setting{.name = "count", .topic = Topic::reading, .kind = Kind::integer, .value = "N",
            .help = "the number of frames in a sheet", .low = 1, .high = limits::frames,
            .apply = [](Settings& s, Text v) { s.read.overrides.count = number(v); }},
    Setting{.name = "margin", .topic = Topic::reading, .value = "N|X,Y", .help = "where a sheet's grid starts",
            .apply = [](Settings& s, Text v) { s.read.overrides.margin = parse_gap(v); }},
    Setting{.name = "spacing", .topic = Topic::reading, .value = "N|X,Y", .help = "pixels between a sheet's cells",
            .apply = [](Settings& s, Text v) { s.read.overrides.spacing = parse_gap(v); }},
    Setting{.name = "series", .topic = Topic::reading, .value = "WHEN",
            .help = "whether numbered files are the frames of one sprite", .choices = names_of<Series>,
            .apply = [](Settings& s, Text v) { s.read.series = parse_choice<Series>(v); }},
    Setting{.name = "join", .topic = Topic::reading, .value = "WHAT",
            .help = "with 'folder', the sprites of each folder become the animations of one sprite", .choices = names_of<Join>,
            .apply = [](Settings& s, Text v) { s.read.join = parse_choice<Join>(v); }},
    Setting{.name = "kind", .topic = Topic::reading, .value = "KIND", .help = "what the frames are (default: a guess)",
            .choices = names_of<SpriteKind>,
            .apply = [](Settings& s, Text v) { s.read.overrides.kind = parse_choice<SpriteKind>(v); }},
    Setting{.name = "chars", .topic = Topic::reading, .value = "TEXT",
            .help = "the characters of a font's cells, in order (default: ASCII from the space)", .apply = set_chars},
    Setting{.name = "proportional", .topic = Topic::reading, .kind = Kind::flag,
            .help = "give each glyph of a font its own width",
            .apply = [](Settings& s, Text v) { s.read.proportional = parse_flag(v); }},
    Setting{.name = "exclude", .topic = Topic::reading, .kind = Kind::globs, .value = "GLOB",
            .help = "files and folders to leave out", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.exclude.push_back(checked_glob(normal_name(v))); }},
    Setting{.name = "layer", .topic = Topic::reading, .kind = Kind::globs, .value = "GLOB",
            .help = "the Aseprite layers to draw (default: the visible ones)",
            .apply = [](Settings& s, Text v) { s.read.open.layers.emplace_back(v); },
            .clear = [](Settings& s) { s.read.open.layers.clear(); }},
    Setting{.name = "max-pixels", .topic = Topic::reading, .value = "N",
            .help = "the limit on decoded pixels in one file (default 268435456)",
            .apply = [](Settings& s, Text v) {
                s.read.open.max_pixels = s.exports.atlas.max_pixels = parse_whole(v, 1, std::int64_t{1} << 46);
            }},

    Setting{.name = "key-color", .topic = Topic::preparing, .value = "RRGGBB", .help = "make this colour transparent",
            .apply = [](Settings& s, Text v) { s.read.open.key_color = parse_colour(v); }},
    Setting{.name = "crop", .topic = Topic::preparing, .kind = Kind::flag,
            .help = "shrink a sprite to the box that holds the art of all its frames",
            .apply = [](Settings& s, Text v) { s.read.crop = parse_flag(v); }},
    Setting{.name = "scale", .topic = Topic::preparing, .value = "FACTOR", .help = "resize, such as by 2, 0.75 or 1/3",
            .apply = [](Settings& s, Text v) { s.read.scale = parse_scale(v); }},
    Setting{.name = "resample", .topic = Topic::preparing, .value = "METHOD",
            .help = "how to resize (default auto: nearest for pixel art, smooth for painted art)", .choices = names_of<Resampling>,
            .apply = [](Settings& s, Text v) { s.read.resampling = parse_choice<Resampling>(v); }},
    Setting{.name = "fit", .topic = Topic::preparing, .value = "WxH",
            .help = "shrink frames to fit this size, keeping their proportions",
            .apply = [](Settings& s, Text v) { s.read.fit = parse_size(v); }},
    Setting{.name = "rotate", .topic = Topic::preparing, .value = "0|90|180|270", .help = "turn frames clockwise",
            .apply = [](Settings& s, Text v) { s.read.turn = parse_choice<Turn>(v); }},
    Setting{.name = "flip", .topic = Topic::preparing, .value = "AXIS",
            .help = "mirror frames; x swaps left with right",
            .choices = names_of<Flip>, .apply = [](Settings& s, Text v) { s.read.flip = parse_choice<Flip>(v); }},
    Setting{.name = "canvas", .topic = Topic::preparing, .value = "WxH", .help = "pad or crop frames to this size",
            .apply = [](Settings& s, Text v) { s.read.canvas = parse_size(v); }},
    Setting{.name = "background", .topic = Topic::preparing, .value = "RRGGBB", .help = "flatten frames onto a colour",
            .apply = [](Settings& s, Text v) { s.read.background = parse_colour(v); }},
    Setting{.name = "anchor", .topic = Topic::preparing, .value = "PLACE",
            .help = "where a small frame sits in a larger one (default bottom)", .choices = names_of<Anchor>,
            .apply = [](Settings& s, Text v) { s.read.anchor = parse_choice<Anchor>(v); }},
    Setting{.name = "pivot", .topic = Topic::preparing, .value = "X,Y|PLACE",
            .help = "the point of a frame that goes at the sprite's position, such as 8,16 or bottom",
            .apply = [](Settings& s, Text v) { s.read.overrides.pivot = parse_pivot(v); }},

    Setting{.name = "fps", .topic = Topic::animation, .value = "RATE",
            .help = "frames a second, such as 12, 7.5 or 30000/1001 (default 6)", .apply = set_fps},
    Setting{.name = "mode", .topic = Topic::animation, .value = "MODE",
            .help = "what happens at the end (default loop)", .choices = names_of<Mode>, .apply = set_mode},
    Setting{.name = "frames", .topic = Topic::animation, .value = "LIST",
            .help = "the frames to play, such as 8,9,10 or 8-10", .apply = set_frames},
    Setting{.name = "row-animations", .topic = Topic::animation, .kind = Kind::flag,
            .help = "make an animation of each row of a sheet: row0, row1...",
            .apply = [](Settings& s, Text v) { s.read.row_animations = parse_flag(v); }},
    Setting{.name = "drop-unused", .topic = Topic::animation, .kind = Kind::flag,
            .help = "leave out the frames that no animation plays",
            .apply = [](Settings& s, Text v) { s.read.drop_unused = parse_flag(v); }},
    Setting{.name = "merge-equal", .topic = Topic::animation, .kind = Kind::flag,
            .help = "keep only the first of identical frames",
            .apply = [](Settings& s, Text v) { s.read.merge_equal = parse_flag(v); }},

    Setting{.name = "atlas", .topic = Topic::atlas, .value = "GROUP",
            .help = "one atlas for each sprite, for each folder, or for all (default sprite)",
            .for_a_sprite = false, .choices = names_of<Grouping>,
            .apply = [](Settings& s, Text v) { s.grouping = parse_choice<Grouping>(v); }},
    Setting{.name = "atlas-name", .topic = Topic::atlas, .value = "NAME",
            .help = "put sprites on the atlas of this name",
            .apply = set_atlas_name},
    Setting{.name = "variants", .topic = Topic::atlas, .value = "SCALE,...",
            .help = "write each atlas at each of these scales, such as 1,0.5",
            .apply = [](Settings& s, Text v) { s.exports.atlas.variants = parse_variants(v); }},
    Setting{.name = "companions", .topic = Topic::atlas, .kind = Kind::words, .value = "NAME,...",
            .help = "pack files such as hero_normal.png on pages of their own, laid out as hero.png is", .for_a_sprite = false,
            .apply = add_companion, .clear = [](Settings& s) { s.companions.clear(); }},
    Setting{.name = "pack", .topic = Topic::atlas, .value = "METHOD", .help = "how to lay frames out (default grid)",
            .choices = names_of<Packing>,
            .apply = [](Settings& s, Text v) { s.exports.atlas.pack = parse_choice<Packing>(v); }},
    Setting{.name = "columns", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "the number of columns under --pack grid", .low = 1, .high = longest_side,
            .apply = [](Settings& s, Text v) { s.exports.atlas.columns = number(v); }},
    Setting{.name = "max-size", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "the longest side of a page (default 4096)", .low = 1, .high = longest_side,
            .apply = [](Settings& s, Text v) { s.exports.atlas.max_size = number(v); }},
    Setting{.name = "padding", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "transparent pixels between frames", .high = longest_side,
            .apply = [](Settings& s, Text v) { s.exports.atlas.padding = number(v); }},
    Setting{.name = "extrude", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "repeat each frame's edge N pixels outwards", .high = longest_side,
            .apply = [](Settings& s, Text v) { s.exports.atlas.extrude = number(v); }},
    Setting{.name = "pot", .topic = Topic::atlas, .kind = Kind::flag, .help = "make a page's sides powers of two",
            .apply = [](Settings& s, Text v) { s.exports.atlas.pot = parse_flag(v); }},
    Setting{.name = "trim", .topic = Topic::atlas, .kind = Kind::flag,
            .help = "cut off the transparent borders of frames",
            .apply = [](Settings& s, Text v) { s.exports.atlas.trim = parse_flag(v); }},
    Setting{.name = "trim-alpha", .topic = Topic::atlas, .kind = Kind::integer, .value = "N",
            .help = "the least alpha that trimming keeps (default 1)", .low = 1, .high = 255,
            .apply = [](Settings& s, Text v) { s.exports.atlas.trim_alpha = number(v); }},
    Setting{.name = "bleed", .topic = Topic::atlas, .kind = Kind::flag,
            .help = "spread colours into transparent pixels, to avoid dark fringes",
            .apply = [](Settings& s, Text v) { s.exports.atlas.bleed = parse_flag(v); }},
    Setting{.name = "premultiply", .topic = Topic::atlas, .kind = Kind::flag, .help = "multiply colours by alpha",
            .apply = [](Settings& s, Text v) { s.exports.atlas.premultiply = parse_flag(v); }},
    Setting{.name = "optimize", .topic = Topic::atlas, .kind = Kind::flag,
            .help = "take longer, to write smaller PNG files",
            .apply = [](Settings& s, Text v) { s.exports.atlas.optimize = parse_flag(v); }},
    Setting{.name = "meta-size", .topic = Topic::atlas, .value = "WIDTH",
            .help = "which width --to meta writes (default strip)", .choices = names_of<MetaSize>,
            .apply = [](Settings& s, Text v) { s.exports.meta_size = parse_choice<MetaSize>(v); }},

    Setting{.name = "ink", .topic = Topic::device, .value = "INK", .help = "which pixels are lit (default auto)",
            .choices = names_of<Ink>,
            .apply = [](Settings& s, Text v) { s.exports.device.ink = parse_choice<Ink>(v); s.ink_overrides_art = true; }},
    Setting{.name = "threshold", .topic = Topic::device, .value = "auto|N",
            .help = "the brightness, from 0 to 255, at which a pixel counts as light (default auto)",
            .apply = [](Settings& s, Text v) {
                s.exports.device.threshold = v == "auto" ? std::nullopt : std::optional<int>(parse_whole(v, 0, 255));
            }},
    Setting{.name = "dither", .topic = Topic::device, .value = "METHOD", .help = "how to show shades (default none)",
            .choices = names_of<Dither>,
            .apply = [](Settings& s, Text v) { s.exports.device.dither = parse_choice<Dither>(v); }},
    Setting{.name = "layout", .topic = Topic::device, .value = "LAYOUT",
            .help = "the order of bits and bytes (default ssd1306)", .choices = names_of<Layout>,
            .apply = [](Settings& s, Text v) { s.exports.device.layout = parse_choice<Layout>(v); }},
    Setting{.name = "colors", .topic = Topic::device, .kind = Kind::integer, .value = "N",
            .help = "the most colours in a device's sprite or on an atlas page, counting transparent as one", .low = 2, .high = 256,
            .apply = [](Settings& s, Text v) { s.exports.device.colors = s.exports.atlas.colors = number(v); }},
    Setting{.name = "palette", .topic = Topic::device, .kind = Kind::path, .value = "FILE",
            .help = "use only the colours of this .png, .gpl, .pal or .hex",
            .apply = [](Settings& s, Text v) { s.palette_file = normal_path(v); }},
    Setting{.name = "file-above", .topic = Topic::device, .value = "BYTES",
            .help = "MicroPython reads indexed sprites larger than this from a file (default 2K)",
            .apply = [](Settings& s, Text v) { s.exports.device.file_above = parse_bytes(v); }},
    Setting{.name = "outline", .topic = Topic::device, .kind = Kind::flag, .help = "light the edge of each figure",
            .apply = [](Settings& s, Text v) { s.exports.device.outline = parse_flag(v); }},
    Setting{.name = "edges", .topic = Topic::device, .value = "WHEN",
            .help = "draw lines between colours of similar brightness (default auto: for painted figures that --fit shrinks)",
            .choices = names_of<Edges>,
            .apply = [](Settings& s, Text v) { s.exports.device.edges = parse_choice<Edges>(v); }},
    Setting{.name = "invert", .topic = Topic::device, .kind = Kind::flag, .help = "swap lit and dark pixels",
            .apply = [](Settings& s, Text v) { s.exports.device.invert = parse_flag(v); }},
    Setting{.name = "mask", .topic = Topic::device, .kind = Kind::flag,
            .help = "add a mask, so that a sprite hides what is behind it",
            .apply = [](Settings& s, Text v) { s.exports.device.mask = parse_flag(v); }},
    Setting{.name = "compress", .topic = Topic::device, .kind = Kind::flag,
            .help = "compress each sprite, if that makes it smaller",
            .apply = [](Settings& s, Text v) { s.exports.device.compress = parse_flag(v); }},
    Setting{.name = "prefix", .topic = Topic::device, .value = "TEXT", .help = "put this before every C or Python name",
            .apply = [](Settings& s, Text v) { s.exports.device.prefix = v; }},
    Setting{.name = "budget", .topic = Topic::device, .value = "BYTES",
            .help = "fail if the sprites need more flash than this, such as 64K", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.qa.budget = parse_bytes(v); }},

    Setting{.name = "hz", .topic = Topic::qa, .kind = Kind::integer, .value = "N",
            .help = "the screen's refresh rate (default 60)", .low = 1, .high = limits::fps,
            .apply = [](Settings& s, Text v) { refresh_of(s).hz = number(v); }},
    Setting{.name = "player", .topic = Topic::qa, .value = "PLAYER",
            .help = "how the game keeps time (default exact)", .choices = names_of<Player>,
            .apply = [](Settings& s, Text v) { refresh_of(s).player = parse_choice<Player>(v); }},
    Setting{.name = "stagger", .topic = Topic::qa, .kind = Kind::integer, .value = "N",
            .help = "how many refreshes a frame lasts under --player stagger", .low = 1, .high = limits::fps,
            .apply = [](Settings& s, Text v) { refresh_of(s).stagger = number(v); }},
    Setting{.name = "screen", .topic = Topic::qa, .value = "WxH", .help = "the size of the device's screen",
            .apply = [](Settings& s, Text v) { s.qa.screen = parse_size(v); }},
    Setting{.name = "bus", .topic = Topic::qa, .value = "KIND:HZ",
            .help = "the link to the screen, such as i2c:400k or spi:8M",
            .apply = [](Settings& s, Text v) { s.qa.bus = parse_bus(v); }},

    Setting{.name = "sprite", .topic = Topic::narrowing, .kind = Kind::globs, .value = "GLOB",
            .help = "only these sprites, such as hero or 'enemies/*'", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.only_sprites.push_back(checked_glob(normal_name(v))); },
            .clear = [](Settings& s) { s.only_sprites.clear(); }},
    Setting{.name = "animation", .topic = Topic::narrowing, .kind = Kind::globs, .value = "GLOB",
            .help = "only these animations", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.only_animations.push_back(checked_glob(v)); },
            .clear = [](Settings& s) { s.only_animations.clear(); }},

    Setting{.name = "jobs", .kind = Kind::integer, .value = "N",
            .help = "the number of threads (default: one for each core)",
            .for_a_sprite = false, .low = 1, .high = 1'024, .apply = [](Settings& s, Text v) { s.jobs = number(v); }},
    Setting{.name = "strict", .kind = Kind::flag, .help = "fail on a warning", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.strict = parse_flag(v); }},
    Setting{.name = "allow", .kind = Kind::words, .value = "RULE",
            .help = "silence a rule", .choices = allowable_rule_ids,
            .apply = [](Settings& s, Text v) { s.allow.push_back(parse_allowable_rule(v)); }},
    Setting{.name = "quiet", .kind = Kind::flag, .help = "print no notes, progress or totals", .for_a_sprite = false,
            .apply = [](Settings& s, Text v) { s.quiet = parse_flag(v); }},
};
// clang-format on

}  // namespace

ExportOptions Settings::exports_for(const Sprite& sprite) const {
    ExportOptions options = exports;
    if (sprite.origin.dark_ink && !ink_overrides_art) options.device.ink = Ink::dark;
    return options;
}

void set_cut(Settings& settings, StatedCut cut) {
    settings.read.overrides.cut = std::move(cut);
    settings.read.overrides.cell.reset();
}

std::span<const Setting> settings_table() {
    return table;
}

const Setting* find_setting(std::string_view name) {
    const auto found = std::ranges::find(table, name, &Setting::name);
    return found == table.end() ? nullptr : &*found;
}

void apply(const Assignment& assignment, Settings& settings) {
    const Setting& setting = *assignment.setting;
    if (setting.clear != nullptr) setting.clear(settings);
    for (const std::string& value : assignment.values) {
        if (setting.kind == Kind::integer) parse_whole(value, setting.low, setting.high);
        if ((setting.kind == Kind::path || setting.kind == Kind::paths) && value.empty())
            fail(Rule::bad_setting, "the path is empty", "write . for the current folder");
        if (setting.kind != Kind::words) {
            setting.apply(settings, value);
            if (setting.topic == Topic::device || setting.topic == Topic::atlas)
                track_output_setting(setting, value, settings);
            continue;
        }
        for (const std::string_view word : words(value, ", ")) setting.apply(settings, word);
    }
    if (settings.to.empty()) fail(Rule::bad_setting, "no format is named", suggestion("", format_names()));
}

}  // namespace celmill

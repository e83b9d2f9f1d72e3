#include "celmill/pipeline/ignored_settings.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill {
namespace {

/// A cause for which some settings change nothing.
struct IdleCause {
    std::string_view settings;  ///< their names, with spaces between
    bool (*holds)(const Settings&) = nullptr;
    std::string_view cause;
    std::string_view hint;
};

bool writes_format(const Settings& settings, std::string_view name) {
    return std::ranges::count(settings.to, name, &Format::name) > 0;
}

bool writes_pages(const Settings& settings) {
    return std::ranges::count(settings.to, Scope::atlas, &Format::scope) > 0;
}

const LayoutInfo& layout_of(const Settings& settings) {
    return layout_info(settings.exports.device.layout);
}

/// Pixel strings have one bit under any layout.
bool writes_only_colour(const Settings& settings) {
    return layout_of(settings).is_colour() && !writes_format(settings, "pixels");
}

bool writes_only_pixel_strings(const Settings& settings) {
    return std::ranges::count(settings.to, true, &Format::for_device) == 1 && writes_format(settings, "pixels") &&
           !settings.qa.budget;
}

/// They hold no mask, but it bounds what is inverted.
bool inverts_pixel_strings(const Settings& settings) {
    return writes_format(settings, "pixels") && settings.exports.device.invert;
}

// The first cause that holds is the one given.
// clang-format off
constexpr std::array idle_causes{
    IdleCause{"trim trim-alpha", [](const Settings& s) { return !writes_pages(s); },
              "no format of this build trims frames", "--crop shrinks a sprite in every format"},
    IdleCause{"atlas atlas-name variants pack premultiply", [](const Settings& s) { return !writes_pages(s); },
              "this build writes no atlas", "add one, as with --to atlas"},
    IdleCause{"columns max-size padding extrude pot bleed",
              [](const Settings& s) { return !writes_pages(s) && !writes_format(s, "tiled"); },
              "this build writes no atlas", "add one, as with --to atlas"},
    IdleCause{"optimize", [](const Settings& s) { return !writes_pages(s) && !writes_format(s, "tiled") && !writes_format(s, "meta"); },
              "this build writes no pages or strips", "add an atlas, as with --to atlas"},
    IdleCause{"trim-alpha", [](const Settings& s) { return !s.exports.atlas.trim; },
              "nothing is trimmed", "add --trim"},
    IdleCause{"columns", [](const Settings& s) { return s.exports.atlas.pack != Packing::grid && !writes_format(s, "tiled"); },
              "only a grid has them", "use --pack grid"},
    IdleCause{"meta-size", [](const Settings& s) { return !writes_format(s, "meta"); },
              "this build writes no meta lines", "add --to meta"},
    IdleCause{"colors", [](const Settings& s) { return std::ranges::none_of(s.to, &Format::for_device) && !s.qa.budget; },
              "this build writes no atlas, and nothing for a device", "add one, as with --to atlas"},
    IdleCause{"ink threshold dither layout palette file-above edges outline invert mask compress prefix",
              [](const Settings& s) { return std::ranges::none_of(s.to, &Format::for_device) && !s.qa.budget; },
              "no format of this build is for a device", "add one, as with --to header"},
    IdleCause{"layout colors palette compress", writes_only_pixel_strings,
              "pixel strings are always plain and of one bit", "add a format, as with --to header"},
    IdleCause{"mask", [](const Settings& s) { return writes_only_pixel_strings(s) && !s.exports.device.invert; },
              "pixel strings are always plain and of one bit", "add a format, as with --to header"},
    IdleCause{"prefix", [](const Settings& s) { return !writes_format(s, "header") && !writes_format(s, "c") && !writes_format(s, "micropython"); },
              "this build writes no symbols", "add --to header, c or micropython"},
    IdleCause{"ink threshold edges outline invert", writes_only_colour,
              "the layout is one of colour", "use a 1-bit or grey --layout"},
    IdleCause{"dither",
              [](const Settings& s) {
                  return writes_only_colour(s) && layout_of(s).name == "lvgl-argb8888" && !s.exports.device.colors && s.palette_file.empty();
              },
              "no colours are reduced", "add --colors or --palette"},
    IdleCause{"colors palette", [](const Settings& s) { return !layout_of(s).is_colour(); },
              "the layout has no colours", "use --layout indexed"},
    IdleCause{"mask", [](const Settings& s) { return layout_of(s).masking == Masking::within && !inverts_pixel_strings(s); },
              "the layout always keeps which pixels are clear", "leave it out"},
    IdleCause{"mask", [](const Settings& s) { return layout_of(s).masking == Masking::none && !inverts_pixel_strings(s); },
              "the layout has no clear pixels", "use --layout lvgl-rgb565a8"},
    IdleCause{"file-above", [](const Settings& s) { return layout_of(s).name != "indexed" || !writes_format(s, "micropython"); },
              "this build writes no indexed sprites for MicroPython", "use --to micropython --layout indexed"},
    IdleCause{"threshold", [](const Settings& s) { return s.exports.device.ink == Ink::alpha; },
              "the ink is alpha", "use --ink light or dark"},
};
// clang-format on

/// Null if the setting has an effect.
const IdleCause* idle_cause_of(std::string_view name, const Settings& settings) {
    // The causes for it are about devices, and pages take it too.
    if (name == "colors" && (writes_pages(settings) || writes_format(settings, "tiled"))) return nullptr;
    const auto found = std::ranges::find_if(idle_causes, [&](const IdleCause& each) {
        return std::ranges::count(words(each.settings), name) > 0 && each.holds(settings);
    });
    return found == idle_causes.end() ? nullptr : &*found;
}

}  // namespace

Diagnostics ignored_settings(const Project& project, std::span<const SpritePlan> sprites) {
    std::map<std::string_view, const IdleCause*> causes;
    std::set<std::vector<int>> seen_sections;
    for (const SpritePlan& sprite : sprites) {
        if (!seen_sections.insert(project.sections_matching(sprite.name)).second) continue;
        const Settings settings = project.settings_for(sprite.name);
        for (const std::string_view name : settings.output_settings) {
            const IdleCause* cause = idle_cause_of(name, settings);
            if (cause == nullptr || !causes.contains(name)) causes[name] = cause;
        }
    }
    std::map<std::pair<std::string_view, std::string_view>, std::vector<std::string>> flags_by_cause;
    for (const auto& [name, cause] : causes) {
        if (cause != nullptr) flags_by_cause[{cause->cause, cause->hint}].push_back(fmt::format("--{}", name));
    }
    Diagnostics notes;
    if (std::ranges::any_of(sprites, [](const SpritePlan& each) { return each.options.proportional; }) &&
        std::ranges::none_of(sprites, &SpritePlan::is_font)) {
        notes.push_back(
            note(Rule::ignored_setting, "--proportional changes nothing: no sprite is a font", "add --kind font"));
    }
    for (const auto& [why, flags] : flags_by_cause) {
        notes.push_back(note(
            Rule::ignored_setting,
            fmt::format("{} {} nothing: {}", join(flags, ", "), flags.size() == 1 ? "changes" : "change", why.first),
            std::string(why.second)));
    }
    return notes;
}

void drop_repeated_ignored_settings(Diagnostics& diagnostics) {
    std::set<std::string> said;
    std::erase_if(diagnostics, [&](const Diagnostic& each) {
        return each.rule == Rule::ignored_setting && !said.insert(each.message).second;
    });
}

}  // namespace celmill

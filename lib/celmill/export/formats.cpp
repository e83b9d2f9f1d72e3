#include "celmill/export/formats.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/export/engine.h"
#include "celmill/export/templates/template.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

constexpr Capacity pictures_only{.pivot = false, .boxes = false, .frame_geometry = false, .events = false};
constexpr Capacity web_engine{.premultiplied = false, .trimmed_nine_slices = false};

// clang-format off
constexpr std::array format_table{
    Format{.name = "atlas", .summary = "pages and their JSON", .scope = Scope::atlas, .write = write_atlas},
    Format{.name = "meta", .summary = "a strip and its 'w h count fps' line",
           .can_hold = {.once = false, .pivot = false, .boxes = false, .frame_geometry = false, .events = false},
           .copies_frames = true, .write = write_meta},
    Format{.name = "pixels", .summary = "1-bit pixel strings",
           .can_hold = {.events = false, .compressed = false}, .for_device = true,
           .write = write_pixels, .gather = gather_pixels},
    Format{.name = "header", .summary = "C headers and the runtime",
           .can_hold = {.tables = true}, .for_device = true, .write = write_header, .gather = gather_header},
    Format{.name = "c", .summary = "the same, with the data defined once in a .c file",
           .can_hold = {.tables = true}, .for_device = true, .write = write_c, .gather = gather_c},
    Format{.name = "micropython", .summary = "modules for framebuf, and the runtime",
           .can_hold = {.tables = true}, .for_device = true, .write = write_micropython, .gather = gather_micropython},
    Format{.name = "circuitpython", .summary = "BMP sheets and modules for displayio",
           .can_hold = {.compressed = false}, .for_device = true,
           .write = write_circuitpython, .gather = gather_circuitpython},
    Format{.name = "bin", .summary = "the device bytes alone",
           .can_hold = {.frame_geometry = false, .events = false, .compressed = false}, .for_device = true,
           .write = write_bin},
    Format{.name = "aseprite", .summary = "Aseprite's sheet JSON", .scope = Scope::atlas,
           .can_hold = {.pages = false, .premultiplied = false}, .keys = Keys::of_animations,
           .extrudes = true, .write = write_aseprite},
    Format{.name = "phaser", .summary = "a Phaser atlas and its animations", .scope = Scope::atlas,
           .can_hold = web_engine, .keys = Keys::of_both,
           .extrudes = true, .write = write_phaser},
    Format{.name = "pixi", .summary = "a PixiJS spritesheet", .scope = Scope::atlas,
           .can_hold = web_engine, .keys = Keys::of_both,
           .extrudes = true, .draws_by_scale = true, .write = write_pixi},
    Format{.name = "tiled", .summary = "a Tiled tileset", .write = write_tiled},
    Format{.name = "godot", .summary = "Godot 4 SpriteFrames", .scope = Scope::atlas,
           .can_hold = {.premultiplied = false}, .keys = Keys::of_animations,
           .extrudes = true, .write = write_godot},
    Format{.name = "godot3", .summary = "Godot 3 SpriteFrames", .scope = Scope::atlas,
           .can_hold = {.premultiplied = false}, .keys = Keys::of_animations,
           .extrudes = true, .write = write_godot3},
    Format{.name = "libgdx", .summary = "a libGDX atlas and its timing", .scope = Scope::atlas,
           .can_hold = {.trimmed_nine_slices = false}, .keys = Keys::of_both,
           .extrudes = true, .write = write_libgdx},
    Format{.name = "love", .summary = "a Lua module for LOVE", .scope = Scope::atlas,
           .extrudes = true, .draws_by_scale = true},
    Format{.name = "css", .summary = "CSS classes and keyframes", .scope = Scope::atlas,
           .can_hold = {.boxes = false, .events = false, .premultiplied = false}, .draws_by_scale = true},
    Format{.name = "sparrow", .summary = "the XML of Starling, Flixel and Phaser", .scope = Scope::atlas,
           .can_hold = {.boxes = false, .events = false, .premultiplied = false}, .keys = Keys::of_both,
           .extrudes = true},
    Format{.name = "c-rects", .summary = "a C header of rectangles and animations", .scope = Scope::atlas,
           .can_hold = {.boxes = false, .events = false}, .gather = gather_runtime},
    Format{.name = "pico8", .summary = "a PICO-8 cart", .scope = Scope::all, .write = write_pico8},
    Format{.name = "gif", .summary = "a GIF of each animation", .can_hold = pictures_only,
           .copies_frames = true, .write = write_gif},
    Format{.name = "apng", .summary = "an animated PNG of each animation", .can_hold = pictures_only,
           .copies_frames = true, .write = write_apng},
};
// clang-format on

void warn_of_losses(const Format& format, const Sprite& sprite, Diagnostics& diagnostics) {
    const auto lose = [&](std::string_view what) {
        diagnostics.push_back(sprite.about(
            warning(Rule::format_limit, fmt::format("{} cannot hold {} of '{}'", format.name, what, sprite.name),
                    "the atlas JSON has it; --allow format-limit accepts the loss")));
    };
    for (const Animation& animation : sprite.animations) {
        if (!format.can_hold.once && animation.mode == Mode::once)
            lose(fmt::format("the mode 'once' of animation '{}'", animation.name));
    }
    if (!format.can_hold.tables && (sprite.map || sprite.font)) {
        diagnostics.push_back(sprite.about((sprite.map ? warning : note)(
            Rule::format_limit,
            fmt::format("{} holds only the {} of '{}'", format.name, sprite.map ? "tiles" : "glyphs", sprite.name),
            fmt::format("header, c and micropython hold its {} too", sprite.map ? "layers" : "characters"))));
    }
    if (!format.can_hold.pivot && sprite.pivot) lose("the pivot");
    const bool loses_frame_boxes = format.can_hold.frame_geometry && has_frame_boxes(sprite);
    if (!format.can_hold.boxes && (!sprite.boxes.empty() || loses_frame_boxes)) lose("the boxes");
    const auto has_events = [](const Animation& animation) { return !animation.events.empty(); };
    if (!format.can_hold.events && std::ranges::any_of(sprite.animations, has_events)) lose("the events");
    if (!format.can_hold.frame_geometry && has_frame_geometry(sprite)) lose("the per-frame pivots and boxes");
}

/// A small file can list one large frame any number of times.
void check_copies(const Format& format, const Job& job) {
    std::int64_t pixels = 0;
    for (const Animation& animation : job.sprite().animations) {
        pixels += job.sprite().size().area() * count_of(animation.cycle());
        limits::check_pixels(fmt::format("'{}' as {}", job.name, format.name), pixels, job.options.atlas.max_pixels);
    }
}

void write_job(const Format& format, Job& job, Exported& exported) {
    if (const std::size_t pages = format.can_hold.pages ? 1 : job.atlas(exported.diagnostics).pages.size(); pages > 1) {
        fail(Rule::too_big,
             fmt::format("'{}' needs {} pages of {} pixels, and {} holds one", job.name, pages,
                         job.options.atlas.max_size.value_or(default_page_side), format.name),
             "raise --max-size, or use --pack tight --trim");
    }
    if (format.copies_frames) check_copies(format, job);
    if (job.options.atlas.premultiply && !format.can_hold.premultiplied) {
        exported.diagnostics.push_back(note(
            Rule::format_limit, fmt::format("{} cannot tell its loader that the pages are premultiplied", format.name),
            "set the texture's alpha mode or the blend mode in the game, or drop --premultiply"));
    }
    if (format.keys == Keys::of_both) check_frame_keys(job);
    if (format.templates != nullptr) return format.templates->write(job, exported);
    if (format.write == nullptr) return write_built_in_template(format.name, job, exported);
    format.write(job, exported);
}

std::int64_t flash_bytes_in(const Format& format, Job& job) {
    if (format.can_hold.compressed) return flash_bytes(job.sprite(), job.device());
    if (format.write != write_circuitpython) return plain_flash_bytes(job.sprite(), job.plain_device());
    // Its files go on the board as they are, and hold no layout's bytes.
    Exported exported;
    format.write(job, exported);
    std::int64_t bytes = 0;
    for (const ExportedFile& file : exported.files) bytes += std::ssize(file.bytes);
    return bytes;
}

}  // namespace

std::span<const Format> formats() {
    return format_table;
}

std::vector<std::string> format_names() {
    std::vector<std::string> names;
    for (const Format& format : format_table) names.emplace_back(format.name);
    return names;
}

const Format& find_format(std::string_view name) {
    return format_table[find_choice(name, format_names())];
}

std::int64_t budget_bytes(Job& job, std::span<const Format* const> chosen) {
    std::int64_t most = 0;
    for (const Format* format : chosen) {
        if (format->for_device) most = std::max(most, flash_bytes_in(*format, job));
    }
    return most > 0 ? most : flash_bytes(job.sprite(), job.device());
}

bool is_runtime(std::string_view path) {
    return path == "celmill.h" || path == "circuitpython/celmill.py" ||
           std::ranges::count(micropython_runtime(), path, &embedded::File::path) > 0;
}

void run_format(const Format& format, Job& job, Exported& exported) {
    for (const Sprite* sprite : job.sprites) warn_of_losses(format, *sprite, exported.diagnostics);
    if (format.scope != Scope::atlas) return write_job(format, job, exported);
    Job& at_one_scale = format.draws_by_scale ? job.at_one_scale() : job;
    const double scale_held = at_one_scale.scale();
    const auto lost = std::ranges::find_if(at_one_scale.sprites,
                                           [&](const Sprite* each) { return each->origin.scale != scale_held; });
    if (lost != at_one_scale.sprites.end()) {
        exported.diagnostics.push_back((*lost)->about(
            warning(Rule::format_limit,
                    fmt::format("{} cannot hold the scale {} of '{}' on an atlas with art of another scale",
                                format.name, decimal((*lost)->origin.scale, 6), (*lost)->name),
                    "give it an atlas of its own with --atlas folder or --atlas-name")));
    }
    for (const Scale scale : job.options.atlas.variants) {
        Job& variant = at_one_scale.variant(scale).laid_out_with(format.extrudes, format.can_hold.trimmed_nine_slices);
        const std::size_t first = exported.claims.size();
        write_job(format, variant, exported);
        // A game loads one variant, so they may share names.
        for (std::string& claim : std::span(exported.claims).subspan(first)) claim += variant.variant_suffix();
    }
}

}  // namespace celmill

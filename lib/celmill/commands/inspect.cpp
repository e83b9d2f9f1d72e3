#include "celmill/commands/inspect.h"

#include <deque>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/file_system.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/device/ink.h"
#include "celmill/export/templates/context.h"
#include "celmill/export/writers.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/jobs.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/kind.h"
#include "celmill/sprite/sprite.h"
#include "celmill/sprite/tile_map.h"

namespace celmill {
namespace {

/// In the order of `CellFrom`.
constexpr auto cell_sources = std::to_array<std::string_view>(
    {"the whole picture", "one file for each frame", "from a setting", "from the sidecar", "from the file's name",
     "from the pixels", "from the file's own frames", "from the atlas file", "from the engine's data"});

std::string files_text(const Sprite& sprite) {
    const std::vector<std::string> files = sprite.files();
    if (files.size() <= 3) return join(files, ", ");
    return fmt::format("{} to {} ({} files)", files[0], Path(sprite.origin.frames.back().file).filename().string(),
                       files.size());
}

std::string ink_text(InkChoice choice) {
    if (choice.ink == Ink::alpha) return "alpha: every opaque pixel is lit";
    if (choice.is_by_contrast) return "light: the figure is lit, but for the darker side of each line";
    return fmt::format("{}: lit where the brightness is {} {}{}", name_of(choice.ink),
                       choice.ink == Ink::dark ? "under" : "at least", choice.threshold,
                       choice.lights_background ? ", which is the whole background; try --ink dark" : "");
}

std::string characters_of(const Font& font) {
    std::string text;
    for (const char32_t character : font.characters) append_utf8(text, character);
    return text;
}

void add_map_rows(const TileMap& map, std::vector<TableRow>& rows) {
    rows.push_back(
        {"map", fmt::format("{} cells, {}, {}", to_text(map.shape), plural(count_of(map.tiles), "different tile"),
                            plural(count_of(map.objects), "object"))});
    for (const MapLayer& layer : map.layers) {
        rows.push_back({"layer", fmt::format("{}: {} cells at {},{}{}", layer.name, to_text(layer.shape),
                                             layer.corner.x, layer.corner.y, layer.is_shown ? "" : ", hidden")});
    }
}

Json map_json(const TileMap& map) {
    Json layers = Json::array();
    for (const MapLayer& layer : map.layers) layers.push_back(layer.name);
    return Json::object({{"columns", map.shape.w}, {"rows", map.shape.h}, {"layers", std::move(layers)}});
}

/// As `build` lays the sprite out on its own, or on larger pages if that would fail.
std::vector<Placement> placements_of(const Sprite& sprite, const AtlasOptions& options) {
    Diagnostics unused;
    Atlas atlas;
    if (!attempt(unused, {}, [&] { atlas = lay_out(std::array{&sprite}, options, unused); })) {
        atlas = lay_out(std::array{&sprite}, {.max_size = limits::image_side, .max_pixels = INT64_MAX}, unused);
    }
    return std::move(atlas.placements[0]);
}

}  // namespace

std::string inspection_text(const Sprite& sprite, const Settings& settings) {
    const Origin& origin = sprite.origin;
    std::vector<TableRow> rows{{"files", files_text(sprite)}};
    if (!origin.passed_over.empty()) rows.push_back({"passed over", join(origin.passed_over, ", ")});
    rows.push_back({"cell", fmt::format("{}, {}", to_text(origin.grid),
                                        cell_sources[static_cast<std::size_t>(origin.cell_from)])});
    if (!origin.stated_at.empty()) rows.back()[1] += " (" + to_text(origin.stated_at) + ")";
    if (origin.guess) {
        const Grid& likeliest = origin.guess->candidates[0];
        const std::string unused = likeliest.cell == origin.grid.cell ? "" : " of " + to_text(likeliest);
        rows.push_back(
            {"guess", fmt::format("{}% sure{}: {}", origin.guess->confidence, unused, origin.guess->reason)});
        for (const Grid& rival : std::span(origin.guess->candidates).subspan(1))
            rows.back()[1] += "; or " + to_text(rival);
    }
    if (sprite.kind || sprite.frames.count() > 1)
        rows.push_back({"kind", fmt::format("{}{}", name_of(kind_of(sprite)), sprite.kind ? "" : ", a guess")});
    if (sprite.font) rows.push_back({"chars", "'" + characters_of(*sprite.font) + "'"});
    if (sprite.map) add_map_rows(*sprite.map, rows);
    if (settings.qa.one_bit || origin.dark_ink)
        rows.push_back({"ink", ink_text(choose_ink(sprite, settings.exports.device))});
    if (sprite.pivot) rows.push_back({"pivot", fmt::format("{},{}", sprite.pivot->x, sprite.pivot->y)});
    for (const Box& box : sprite.boxes) rows.push_back({"box", box.name + ": " + to_text(box.rect)});
    for (const Animation& animation : sprite.animations) {
        const bool is_still =
            sprite.frames.count() == 1 && animation.name == default_animation && animation.entries.size() == 1;
        if (is_still) continue;
        rows.push_back({"animation", fmt::format("{}: {}{}", animation.name, summary_of(animation),
                                                 animation.rate.is_stated() ? "" : "; the rate is the default")});
        if (const auto place = origin.animations_at.find(animation.name); place != origin.animations_at.end())
            rows.back()[1] += " (" + to_text(place->second) + ")";
    }
    return fmt::format("{}: {} of {}\n", printable(sprite.name), plural(sprite.frames.count(), "frame"),
                       to_text(sprite.size())) +
           to_table(std::move(rows), "<<");
}

Json inspection_json(const Sprite& sprite, const Settings& settings) {
    const Origin& origin = sprite.origin;
    const InkChoice ink = choose_ink(sprite, settings.exports.device);
    Json json = sprite_json(sprite, placements_of(sprite, settings.exports.atlas));
    json["files"] = sprite.files();
    json["passed_over"] = origin.passed_over;
    json["cell_from"] = name_of(origin.cell_from);
    if (!origin.stated_at.empty()) json["stated_at"] = to_text(origin.stated_at);
    for (const Animation& animation : sprite.animations) {
        if (const auto place = origin.animations_at.find(animation.name); place != origin.animations_at.end())
            json["animations"][animation.name]["stated_at"] = to_text(place->second);
    }
    json["kind"] = name_of(kind_of(sprite));
    if (sprite.font) json["chars"] = characters_of(*sprite.font);
    if (sprite.font && !sprite.font->widths.empty()) json["widths"] = sprite.font->widths;
    if (sprite.map) json["map"] = map_json(*sprite.map);
    json["margin"] = origin.grid.margin.x;
    json["margin_y"] = origin.grid.margin.y;
    json["spacing"] = origin.grid.spacing.x;
    json["spacing_y"] = origin.grid.spacing.y;
    Json rects = Json::array();
    for (const FrameOrigin& frame : origin.frames)
        rects.push_back(to_json_list(frame.rect.value_or(Rect::at({}, frame.size))));
    json["rects"] = std::move(rects);
    json["ink"] = name_of(ink.ink);
    if (ink.ink != Ink::alpha && !ink.is_by_contrast) json["threshold"] = ink.threshold;
    if (!origin.guess) return json;
    Json candidates = Json::array();
    for (const Grid& grid : origin.guess->candidates) {
        candidates.push_back(Json::object({{"w", grid.cell.w},
                                           {"h", grid.cell.h},
                                           {"margin", grid.margin.x},
                                           {"margin_y", grid.margin.y},
                                           {"spacing", grid.spacing.x},
                                           {"spacing_y", grid.spacing.y}}));
    }
    json["guess"] = Json::object({{"confidence", origin.guess->confidence},
                                  {"reason", origin.guess->reason},
                                  {"candidates", std::move(candidates)}});
    if (origin.guess->offers_islands) json["guess"]["islands"] = true;
    return json;
}

std::string template_contexts(const Project& project, Diagnostics& diagnostics) {
    Workers workers(project.settings().jobs);
    PlannedArt art = plan_art(project, workers);
    append(diagnostics, std::move(art.diagnostics));
    const Format any_template{.name = "a template", .scope = Scope::atlas};
    const auto all_names = [](std::string_view /*name*/) { return true; };
    std::string text;
    for (const Batch& batch : plan_jobs(art.sprites, std::array{&any_template}, project.settings())) {
        std::deque<Sprite> loaded;
        std::vector<const Sprite*> sprites;
        std::vector<SharedSettings> settings;
        for (const int index : batch[0].sprites) {
            SharedSettings own = art.sprites[index].settings;
            std::optional<Sprite> sprite = try_to_load(std::move(art.sprites[index]), workers, diagnostics);
            if (!sprite) continue;
            sprites.push_back(&loaded.emplace_back(std::move(*sprite)));
            settings.push_back(std::move(own));
        }
        if (sprites.empty()) continue;
        Job job(batch[0].name, sprites, export_options_for(project, batch[0].name, sprites, settings, diagnostics),
                workers);
        attempt(diagnostics, job.sprite().origin.file, [&] {
            for (const Scale scale : job.options.atlas.variants)
                text +=
                    to_text(TemplateContext(job.variant(scale), any_template.name, all_names, diagnostics).for_page(0));
        });
    }
    return text;
}

}  // namespace celmill

#include "celmill/base/json.h"
#include "celmill/export/engine.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

/// Pixi has one JSON for each page.
struct PixiPage {
    Json frames = Json::object();
    Json animations = Json::object();
    Json timing = Json::object();
    Json events = Json::object();
};

Json pixi_frame(const Sprite& sprite, int frame, const Placement& placement, double scale) {
    const Size size = sprite.size();
    Json json = Json::object();
    add_packer_frame(json, placement, size);
    if (const std::optional<Point> pivot = sprite.geometry_of(frame).pivot)
        json["anchor"] = pivot_fractions(*pivot, size);
    if (const std::optional<Rect> center = nine_slice_part(sprite, frame, ".center")) {
        // Pixi divides every size by the scale but these.
        json["borders"] = Json::object({{"left", json_number(center->x / scale)},
                                        {"top", json_number(center->y / scale)},
                                        {"right", json_number((size.w - center->right()) / scale)},
                                        {"bottom", json_number((size.h - center->bottom()) / scale)}});
    }
    return json;
}

/// Pixi's animations have no rate or mode, so these are options for the AnimatedSprite.
Json pixi_timing(const Sprite& sprite, const Animation& animation, const EvenSteps& steps) {
    Json json = Json::object({{"animationSpeed", json_number(steps.fps / 60)}, {"loop", animation.mode != Mode::once}});
    if (has_frame_pivots(sprite)) json["updateAnchor"] = true;
    return json;
}

}  // namespace

void write_pixi(Job& job, Exported& exported) {
    const Atlas& atlas = job.add_pages("pixi", exported);
    const double scale = job.scale();
    std::vector<PixiPage> sheets(atlas.pages.size());
    for (std::size_t s = 0; s < job.sprites.size(); ++s) {
        const Sprite& sprite = *job.sprites[s];
        const std::vector<Placement>& placements = atlas.placements[s];
        for (int f = 0; f < count_of(placements); ++f)
            add_member(sheets[placements[f].page].frames, frame_key(sprite, f),
                       pixi_frame(sprite, f, placements[f], scale));
        // Pixi keeps the frames of all its atlases in one cache.
        for (const std::string& key : sprite.frame_keys) exported.claims.push_back("the pixi frame '" + key + "'");
        for (const Animation& animation : sprite.animations) {
            const EvenSteps steps = even_steps(sprite, animation, most_even_steps, "pixi", exported.diagnostics);
            Json names = Json::array();
            for (const int frame : steps.frames) names.push_back(frame_key(sprite, frame));
            PixiPage& sheet = sheets[placements[steps.frames[0]].page];
            const std::string key = claim_animation_key(sprite, animation, "pixi", exported);
            add_member(sheet.animations, key, std::move(names));
            add_member(sheet.timing, key, pixi_timing(sprite, animation, steps));
            if (!steps.events.empty()) add_member(sheet.events, key, event_lists_json(steps.events));
        }
    }
    for (int page = 0; page < count_of(sheets); ++page) {
        Json meta = Json::object({{"app", "celmill"},
                                  {"image", fetched_name(job.page_file(page))},
                                  {"format", "RGBA8888"},
                                  {"size", size_json(atlas.pages[page].size)},
                                  {"scale", json_number(scale)}});
        if (page == 0) {
            Json others = Json::array();
            for (int other = 1; other < count_of(sheets); ++other)
                others.push_back(fetched_name(job.page_stem(other)) + ".json");
            if (sheets.size() > 1) meta["related_multi_packs"] = std::move(others);
            meta["geometry"] = geometry_json(job.sprites);
        }
        Json root = Json::object();
        root["frames"] = std::move(sheets[page].frames);
        root["animations"] = std::move(sheets[page].animations);
        root["timing"] = std::move(sheets[page].timing);
        if (!sheets[page].events.empty()) root["events"] = std::move(sheets[page].events);
        root["meta"] = std::move(meta);
        // The first page keeps the atlas's own name, so loading code stays the same when the art outgrows a page.
        exported.add("pixi/" + (page == 0 ? job.stem() : job.page_stem(page)) + ".json", to_text(root));
    }
}

}  // namespace celmill

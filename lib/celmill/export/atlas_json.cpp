#include "celmill/base/json.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

Json frame_json(const Placement& placement, Size full) {
    const Rect rect = placement.rect;
    Json json =
        json_of_integers({{"page", placement.page}, {"x", rect.x}, {"y", rect.y}, {"w", rect.w}, {"h", rect.h}});
    if (rect.size() != full) {
        add_member(json, "dx", placement.offset.x);
        add_member(json, "dy", placement.offset.y);
    }
    return json;
}

Json animation_json(const Animation& animation) {
    Json json = Json::object();
    add_member(json, "frames", animation.frames());
    add_member(json, "fps", json_number(animation.rate.fps()));
    add_member(json, "mode", name_of(animation.mode));
    if (!animation.rate.is_whole() || animation.has_holds()) {
        json["rate"] = Json::array({animation.rate.num(), animation.rate.den()});
        json["holds"] = animation.holds();
        json["durations"] = durations(animation.entries, animation.rate);
    }
    if (!animation.events.empty()) json["events"] = events_json(animation.events);
    return json;
}

std::string atlas_text(const Job& job, const Atlas& atlas) {
    const std::vector<std::string> companions = companion_names(job.sprites);
    Json pages = Json::array();
    for (int i = 0; i < count_of(atlas.pages); ++i) {
        const Page& page = atlas.pages[i];
        Json json = Json::object({{"image", job.page_file(i)}, {"w", page.size.w}, {"h", page.size.h}});
        if (page.columns > 0) json["columns"] = page.columns;
        for (const std::string& name : companions) json["companions"][name] = job.page_file(i, name);
        pages.push_back(std::move(json));
    }
    Json sprites = Json::object();
    for (std::size_t i = 0; i < job.sprites.size(); ++i)
        add_member(sprites, job.sprites[i]->name, sprite_json(*job.sprites[i], atlas.placements[i]));

    Json root = Json::object({{"version", 1}});
    // With no manifest, this tells the atlases of builds that share a folder apart.
    if (job.options.project_name != ExportOptions().project_name) root["build"] = job.options.project_name;
    if (job.scale() != 1) root["scale"] = json_number(job.scale());
    if (job.options.atlas.premultiply) root["premultiplied"] = true;
    add_member(root, "pages", std::move(pages));
    add_member(root, "sprites", std::move(sprites));
    return to_text(root);
}

}  // namespace

Json sprite_json(const Sprite& sprite, std::span<const Placement> placements) {
    const bool has_own_pivots = has_frame_pivots(sprite);
    const bool has_own_boxes = has_frame_boxes(sprite);
    Json frames = Json::array();
    for (int index = 0; index < count_of(placements); ++index) {
        Json& frame = frames.emplace_back(frame_json(placements[index], sprite.size()));
        if (!has_own_pivots && !has_own_boxes) continue;
        // Each frame states all that holds for it, so that a reader need not merge.
        const FrameGeometry geometry = sprite.geometry_of(index);
        if (has_own_pivots && geometry.pivot) add_member(frame, "pivot", point_json(*geometry.pivot));
        if (has_own_boxes) add_member(frame, "boxes", boxes_json(geometry.boxes));
    }
    Json animations = Json::object();
    for (const Animation& animation : sprite.animations)
        add_member(animations, animation.name, animation_json(animation));
    Json json = size_json(sprite.size());
    add_member(json, "frames", std::move(frames));
    add_member(json, "animations", std::move(animations));
    add_geometry(json, {sprite.pivot, sprite.boxes});
    return json;
}

void write_atlas(Job& job, Exported& exported) {
    const Atlas& atlas = job.atlas(exported.diagnostics);
    std::string text;
    // A large page takes one core a while, so the text is made beside it.
    job.workers.for_each(2, [&](int task) {
        if (task == 0) job.add_pages({}, exported);
        if (task == 1) text = atlas_text(job, atlas);
    });
    exported.add(job.stem() + ".json", std::move(text));
}

}  // namespace celmill

#include <algorithm>

#include "celmill/base/json.h"
#include "celmill/export/engine.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

Json frame_json(const Sprite& sprite, int frame, const Placement& placement) {
    Json json = Json::object({{"filename", frame_key(sprite, frame)}});
    add_packer_frame(json, placement, sprite.size());
    const FrameGeometry geometry = sprite.geometry_of(frame);
    if (geometry.pivot) json["pivot"] = pivot_fractions(*geometry.pivot, sprite.size());
    // Phaser keeps it in the frame's customData.
    if (!sprite.frame_geometry.empty()) json["boxes"] = boxes_json(geometry.boxes);
    if (const std::optional<Rect> center = nine_slice_part(sprite, frame, ".center"))
        json["scale9Borders"] = rect_json(*center);
    return json;
}

Json animation_json(const Job& job, const Sprite& sprite, const Animation& animation, Exported& exported) {
    Json frames = Json::array();
    const bool has_holds = animation.has_holds();
    for (const Entry entry : animation.cycle()) {
        Json frame = Json::object({{"key", job.name}, {"frame", frame_key(sprite, entry.frame)}});
        // Since 3.80 a frame's duration replaces the one that the rate gives.
        if (has_holds) frame["duration"] = json_number(entry.hold * 1000 / animation.rate.fps());
        frames.push_back(std::move(frame));
    }
    for (const Event& event : animation.cycle_events()) frames[event.entry]["events"].push_back(event.name);
    return Json::object({{"key", claim_animation_key(sprite, animation, "phaser", exported)},
                         {"frameRate", json_number(asked_fps(animation))},
                         {"repeat", animation.mode == Mode::once ? 0 : -1},
                         {"frames", std::move(frames)}});
}

}  // namespace

void write_phaser(Job& job, Exported& exported) {
    const Atlas& atlas = job.add_pages("phaser", exported);
    std::vector<Json> frames(atlas.pages.size(), Json::array());
    Json animations = Json::array();
    for (std::size_t s = 0; s < job.sprites.size(); ++s) {
        const Sprite& sprite = *job.sprites[s];
        for (int f = 0; f < sprite.frames.count(); ++f)
            frames[atlas.placements[s][f].page].push_back(frame_json(sprite, f, atlas.placements[s][f]));
        for (const Animation& animation : sprite.animations)
            animations.push_back(animation_json(job, sprite, animation, exported));
    }
    const bool has_normals = std::ranges::count(companion_names(job.sprites), "normal") > 0;
    Json textures = Json::array();
    for (int page = 0; page < count_of(frames); ++page) {
        Json texture = Json::object({{"image", fetched_name(job.page_file(page))},
                                     {"format", "RGBA8888"},
                                     {"size", size_json(atlas.pages[page].size)},
                                     {"scale", json_number(job.scale())}});
        if (has_normals) texture["normalMap"] = fetched_name(job.page_file(page, "normal"));
        texture["frames"] = std::move(frames[page]);
        textures.push_back(std::move(texture));
    }
    Json root = Json::object();
    root["textures"] = std::move(textures);
    root["meta"] = Json::object({{"app", "celmill"}, {"geometry", geometry_json(job.sprites)}});
    // Phaser ignores animations inside an atlas.
    exported.add("phaser/" + job.stem() + ".json", to_text(root));
    exported.add("phaser/" + job.stem() + ".anims.json", to_text(Json::object({{"anims", std::move(animations)}})));
}

}  // namespace celmill

#include "celmill/base/json.h"
#include "celmill/export/atlas_json.h"
#include "celmill/export/engine.h"
#include "celmill/export/nine_slice.h"
#include "celmill/export/writers.h"

namespace celmill {
namespace {

/// A slice holds from its key's frame on, so it is hidden again where the next sprite starts.
void add_slices(Json& slices, const Job& job, const Sprite& sprite, int first, int end) {
    const auto add = [&](const std::string& name, Json key) {
        Json keys = Json::array({std::move(key)});
        if (&sprite != job.sprites.back()) keys.push_back(Json::object({{"frame", end}, {"bounds", rect_json({})}}));
        slices.push_back(Json::object({{"name", job.sprites.size() == 1 ? name : sprite.name + "/" + name},
                                       {"color", "#0000ffff"},
                                       {"keys", std::move(keys)}}));
    };
    if (sprite.pivot) {
        add("pivot", Json::object({{"frame", first},
                                   {"bounds", rect_json(Rect::at({}, sprite.size()))},
                                   {"pivot", Json::object({{"x", sprite.pivot->x}, {"y", sprite.pivot->y}})}}));
    }
    for (const Box& box : sprite.boxes) {
        Json key = Json::object({{"frame", first}, {"bounds", rect_json(box.rect)}});
        if (const Box* center = center_of(box, sprite)) {
            const Rect rect = center->rect;
            key["center"] = rect_json({rect.x - box.rect.x, rect.y - box.rect.y, rect.w, rect.h});
        }
        add(box.name, std::move(key));
    }
}

}  // namespace

void write_aseprite(Job& job, Exported& exported) {
    const Atlas& atlas = job.add_pages("aseprite", exported);
    Json frames = Json::array();
    Json tags = Json::array();
    Json slices = Json::array();
    int position = 0;
    for (std::size_t s = 0; s < job.sprites.size(); ++s) {
        const Sprite& sprite = *job.sprites[s];
        const int first = position;
        // Phaser finds a tag's frames by these names.
        const auto add_frame = [&](int frame, int duration) {
            Json json = Json::object({{"filename", std::to_string(position++)}});
            add_packer_frame(json, atlas.placements[s][frame], sprite.size());
            json["duration"] = duration;
            frames.push_back(std::move(json));
        };
        // A tag is one unbroken range, and a duration belongs to a frame, so each animation gets a run of its own.
        for (const Animation& animation : sprite.animations) {
            const std::vector<Entry> cycle = animation.cycle();
            const std::vector<int> lengths = durations(cycle, animation.rate);
            Json tag = Json::object({{"name", claim_animation_key(sprite, animation, "aseprite", exported)},
                                     {"from", position},
                                     {"to", position + count_of(cycle) - 1},
                                     {"direction", "forward"}});
            if (animation.mode == Mode::once) tag["repeat"] = "1";
            tags.push_back(std::move(tag));
            for (std::size_t i = 0; i < cycle.size(); ++i) add_frame(cycle[i].frame, lengths[i]);
        }
        for (const int frame : unplayed_frames(sprite)) add_frame(frame, 100);
        add_slices(slices, job, sprite, first, position);
    }
    Json meta = Json::object({{"app", "celmill"},
                              {"image", job.page_file(0)},
                              {"format", "RGBA8888"},
                              {"size", size_json(atlas.pages[0].size)},
                              {"scale", "1"}});
    meta["frameTags"] = std::move(tags);
    meta["slices"] = std::move(slices);
    exported.add("aseprite/" + file_stem(job.name) + ".json",
                 to_text(Json::object({{"frames", std::move(frames)}, {"meta", std::move(meta)}})));
}

}  // namespace celmill

#include <algorithm>
#include <map>

#include "celmill/base/json.h"
#include "celmill/export/engine.h"
#include "celmill/export/writers.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

/// A slice holds from its key's frame on, so it gets a key wherever it changes, and is hidden where the next sprite
/// starts. `shown` is the sprite's frame at each position from `first` on.
void add_slices(Json& slices, const Job& job, const Sprite& sprite, int first, std::span<const int> shown) {
    const Json hidden = Json::object({{"bounds", rect_json({})}});
    const int changing = has_frame_geometry(sprite) ? count_of(shown) : 1;
    const auto add = [&](const std::string& name, const auto& key_of) {
        Json keys = Json::array();
        Json current = hidden;
        const auto change = [&](int position, const Json& key) {
            if (key == current) return;
            keys.emplace_back(Json::object({{"frame", position}})).update(current = key);
        };
        for (int i = 0; i < changing; ++i) change(first + i, key_of(shown[i]));
        if (&sprite != job.sprites.back()) change(first + count_of(shown), hidden);
        if (keys.empty()) return;
        slices.push_back(Json::object({{"name", job.sprites.size() == 1 ? name : sprite.name + "/" + name},
                                       {"color", "#0000ffff"},
                                       {"keys", std::move(keys)}}));
    };
    if (const Track<Point> pivots = pivot_track(sprite); !pivots.values.empty()) {
        add("pivot", [&](int frame) {
            return Json::object(
                {{"bounds", rect_json(Rect::at({}, sprite.size()))}, {"pivot", point_json(pivots.at(frame))}});
        });
    }
    const std::vector<Track<Rect>> tracks = box_tracks(sprite);
    for (const Track<Rect>& track : tracks) {
        const auto centers = std::ranges::find(tracks, track.name + ".center", &Track<Rect>::name);
        add(track.name, [&](int frame) {
            const Rect box = track.at(frame);
            const Rect center = centers == tracks.end() ? Rect{} : centers->at(frame);
            Json key = Json::object({{"bounds", rect_json(box)}});
            if (box != Rect{} && center != Rect{})
                key["center"] = rect_json({center.x - box.x, center.y - box.y, center.w, center.h});
            return key;
        });
    }
}

/// Aseprite gives a frame text as the user data of a cel, and a layer has one cel a frame; so each name is a layer.
Json event_layers(const std::map<std::string, std::vector<int>>& positions) {
    Json layers = Json::array();
    for (const auto& [name, frames] : positions) {
        Json cels = Json::array();
        for (const int frame : frames) cels.push_back(Json::object({{"frame", frame}, {"data", name}}));
        layers.push_back(
            Json::object({{"name", name}, {"opacity", 255}, {"blendMode", "normal"}, {"cels", std::move(cels)}}));
    }
    return layers;
}

}  // namespace

void write_aseprite(Job& job, Exported& exported) {
    const Atlas& atlas = job.add_pages("aseprite", exported);
    Json frames = Json::array();
    Json tags = Json::array();
    Json slices = Json::array();
    std::map<std::string, std::vector<int>> event_positions;
    int position = 0;
    for (std::size_t s = 0; s < job.sprites.size(); ++s) {
        const Sprite& sprite = *job.sprites[s];
        const int first = position;
        std::vector<int> shown;
        // Phaser finds a tag's frames by these names.
        const auto add_frame = [&](int frame, int duration) {
            Json json = Json::object({{"filename", std::to_string(position++)}});
            add_packer_frame(json, atlas.placements[s][frame], sprite.size());
            json["duration"] = duration;
            frames.push_back(std::move(json));
            shown.push_back(frame);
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
            for (const Event& event : animation.cycle_events())
                event_positions[event.name].push_back(position + event.entry);
            for (std::size_t i = 0; i < cycle.size(); ++i) add_frame(cycle[i].frame, lengths[i]);
        }
        for (const int frame : unplayed_frames(sprite)) add_frame(frame, 100);
        add_slices(slices, job, sprite, first, shown);
    }
    Json meta = Json::object({{"app", "celmill"},
                              {"image", job.page_file(0)},
                              {"format", "RGBA8888"},
                              {"size", size_json(atlas.pages[0].size)},
                              {"scale", decimal(job.scale(), 6)}});
    meta["frameTags"] = std::move(tags);
    if (!event_positions.empty()) meta["layers"] = event_layers(event_positions);
    meta["slices"] = std::move(slices);
    exported.add("aseprite/" + job.stem() + ".json",
                 to_text(Json::object({{"frames", std::move(frames)}, {"meta", std::move(meta)}})));
}

}  // namespace celmill

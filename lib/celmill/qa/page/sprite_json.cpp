#include "celmill/qa/page/sprite_json.h"

#include <algorithm>
#include <cmath>

#include "celmill/base/json.h"
#include "celmill/qa/timeline.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/geometry_json.h"

namespace celmill {
namespace {

/// One item for each frame, or one for all. Boxes are a list, since a name is no safe key in JavaScript.
Json page_geometry_json(const Sprite& sprite) {
    Json frames = Json::array();
    for (int frame = 0; frame < std::max(1, count_of(sprite.frame_geometry)); ++frame) {
        const FrameGeometry geometry = sprite.geometry_of(frame);
        Json boxes = Json::array();
        for (const Box& box : geometry.boxes)
            boxes.push_back(Json::object({{"name", box.name}, {"rect", to_json_list(box.rect)}}));
        frames.push_back(Json::object(
            {{"pivot", geometry.pivot ? point_json(*geometry.pivot) : Json()}, {"boxes", std::move(boxes)}}));
    }
    return frames;
}

Json page_files_json(std::span<const FrameOrigin> frames) {
    const bool is_one_file = std::ranges::count(frames, frames[0].file, &FrameOrigin::file) == count_of(frames);
    Json files = Json::array();
    for (const FrameOrigin& frame : is_one_file ? frames.first(1) : frames) files.push_back(frame.file);
    return files;
}

Json page_timings_json(const Animation& animation, std::span<const Screen> screens) {
    constexpr int most_entries = 1'000;
    Json timings = Json::array();
    for (const Screen& screen : screens) {
        const Timeline timeline(animation, {.refresh = screen.value_or(Refresh()), .on_screen = screen.has_value()});
        const std::optional<ScreenTiming>& on_screen = timeline.screen_timing();
        Json& timing = timings.emplace_back(Json::object());
        timing["lengths"] = timeline.entry_lengths(most_entries);
        timing["summary"] = on_screen ? playback_summary(animation, *on_screen) : "";
    }
    return timings;
}

Json page_animation_json(const Sprite& sprite, const Animation& animation, std::span<const Screen> screens,
                         PageResources& resources) {
    Json cycle = Json::array();
    for (const Entry entry : animation.cycle()) cycle.push_back(entry.frame);
    return Json::object({{"name", animation.name},
                         {"title", title_of(sprite, animation)},
                         {"summary", summary_of(animation)},
                         {"cycle", std::move(cycle)},
                         {"events", event_lists_json(animation.cycle_events())},
                         {"once", animation.mode == Mode::once},
                         {"timings", resources.add_json(page_timings_json(animation, screens))}});
}

}  // namespace

Json page_frames_json(const Frames& frames, PageResources& resources, Workers& workers) {
    constexpr std::int64_t block_pixels = 1 << 20;
    const Size cell = frames.size();
    const auto per_block = static_cast<int>(std::clamp<std::int64_t>(block_pixels / cell.area(), 1, frames.count()));
    // A block is about square, since browsers limit an image's sides.
    const double square = std::sqrt(static_cast<double>(per_block) * cell.h / cell.w);
    const int columns = std::clamp(static_cast<int>(std::ceil(square)), 1, per_block);
    std::vector<std::string> blocks(divide_up(frames.count(), per_block));
    workers.for_each(count_of(blocks), [&](int index) {
        const int first = index * per_block;
        const int count = std::min(per_block, frames.count() - first);
        Image block({columns * cell.w, divide_up(count, columns) * cell.h});
        for (int i = 0; i < count; ++i)
            block.paste(frames.at(first + i).pixels, {i % columns * cell.w, i / columns * cell.h});
        blocks[index] = resources.add_picture(block);
    });
    Json json = json_of_integers(
        {{"w", cell.w}, {"h", cell.h}, {"count", frames.count()}, {"columns", columns}, {"per_block", per_block}});
    json["blocks"] = blocks;
    return json;
}

Json page_sprite_json(const Sprite& sprite, std::span<const Screen> screens, PageResources& resources,
                      Workers& workers) {
    Json animations = Json::array();
    for (const Animation& animation : sprite.animations)
        animations.push_back(page_animation_json(sprite, animation, screens, resources));
    Json json = Json::object({{"name", sprite.name}});
    json["frames"] = page_frames_json(sprite.frames, resources, workers);
    json["files"] = page_files_json(sprite.origin.frames);
    json["geometry"] = page_geometry_json(sprite);
    json["animations"] = std::move(animations);
    return json;
}

}  // namespace celmill

#include "celmill/load/geometry_settings.h"

#include <algorithm>

namespace celmill {
namespace {

Point pivot_in(Size frame, const Pivot& pivot, const PointMap& map) {
    const auto* point = std::get_if<Point>(&pivot);
    return point != nullptr ? map(*point) : anchored({}, frame, std::get<Anchor>(pivot));
}

}  // namespace

void apply_geometry_settings(Sprite& sprite, const ReadOptions& options, const PointMap& map) {
    const std::optional<Pivot> pivot =
        first_of(options.overrides.pivot, sprite.pivot ? std::nullopt : options.defaults.pivot);
    if (pivot) sprite.pivot = pivot_in(sprite.size(), *pivot, map);
    const auto remove_box = [&](const std::string& name) {
        const auto is_it = [&](const Box& own) { return own.name == name; };
        std::erase_if(sprite.boxes, is_it);
        for (FrameGeometry& own : sprite.frame_geometry) std::erase_if(own.boxes, is_it);
    };
    for (const std::string& name : options.removed_boxes) remove_box(name);
    const FrameGeometry stated = moved({.boxes = options.boxes}, map);
    for (const Box& box : stated.boxes) {
        remove_box(box.name);
        sprite.boxes.push_back(box);
    }
    for (FrameGeometry& own : sprite.frame_geometry) {
        if (options.overrides.pivot) own.pivot.reset();
    }
    if (std::ranges::count(sprite.frame_geometry, FrameGeometry{}) == std::ssize(sprite.frame_geometry))
        sprite.frame_geometry.clear();
}

}  // namespace celmill

#include "celmill/sprite/frame_geometry.h"

#include <cstdlib>
#include <map>

#include "celmill/base/json.h"
#include "celmill/base/limits.h"

namespace celmill {
namespace {

template <class Value>
void drop_repeats_at_end(std::vector<Value>& values) {
    while (values.size() > 1 && values.back() == values[values.size() - 2]) values.pop_back();
}

std::map<std::string_view, Rect> rects_by_name(std::span<const Box> boxes) {
    std::map<std::string_view, Rect> rects;
    for (const Box& box : boxes) rects[box.name] = box.rect;
    return rects;
}

}  // namespace

std::vector<FrameGeometry> differences_from(const FrameGeometry& shared, std::span<const FrameGeometry> frames) {
    const std::map<std::string_view, Rect> shared_rects = rects_by_name(shared.boxes);
    std::vector<FrameGeometry> differences;
    for (const FrameGeometry& frame : frames) {
        FrameGeometry& own = differences.emplace_back();
        if (frame.pivot != shared.pivot) own.pivot = frame.pivot;
        for (const Box& box : frame.boxes) {
            const auto same = shared_rects.find(box.name);
            if (same == shared_rects.end() ? !box.rect.empty() : same->second != box.rect) own.boxes.push_back(box);
        }
        const std::map<std::string_view, Rect> rects = rects_by_name(frame.boxes);
        for (const Box& box : shared.boxes) {
            if (!rects.contains(box.name)) own.boxes.push_back({box.name, {}});
        }
    }
    if (std::ranges::count(differences, FrameGeometry{}) == std::ssize(differences)) return {};
    return differences;
}

FrameGeometry moved(FrameGeometry geometry, const PointMap& map) {
    if (geometry.pivot) geometry.pivot = map(*geometry.pivot);
    for (Box& box : geometry.boxes) {
        if (box.rect.empty()) continue;
        const Point start = map(box.rect.origin());
        const Point end = map({box.rect.right(), box.rect.bottom()});
        const auto side = [](int from, int to) { return std::clamp(std::abs(to - from), 1, limits::image_side); };
        box.rect = {std::min(start.x, end.x), std::min(start.y, end.y), side(start.x, end.x), side(start.y, end.y)};
    }
    return geometry;
}

void move_geometry(Sprite& sprite, const PointMap& map) {
    FrameGeometry shared = moved({sprite.pivot, std::move(sprite.boxes)}, map);
    sprite.pivot = shared.pivot;
    sprite.boxes = std::move(shared.boxes);
    for (FrameGeometry& own : sprite.frame_geometry) own = moved(std::move(own), map);
}

void shift_geometry(Sprite& sprite, Point by) {
    move_geometry(sprite, [&](Point point) { return Point{point.x + by.x, point.y + by.y}; });
}

bool has_frame_pivots(const Sprite& sprite) {
    return std::ranges::any_of(sprite.frame_geometry,
                               [&](const FrameGeometry& own) { return own.pivot && own.pivot != sprite.pivot; });
}

bool has_frame_boxes(const Sprite& sprite) {
    return std::ranges::any_of(sprite.frame_geometry, [](const FrameGeometry& own) { return !own.boxes.empty(); });
}

Track<Point> pivot_track(const Sprite& sprite) {
    Track<Point> track;
    if (has_frame_pivots(sprite)) {
        for (const FrameGeometry& own : sprite.frame_geometry)
            track.values.push_back(own.pivot.value_or(sprite.pivot.value_or(Point{})));
        drop_repeats_at_end(track.values);
    } else if (sprite.pivot) {
        track.values = {*sprite.pivot};
    }
    return track;
}

std::vector<Track<Rect>> box_tracks(const Sprite& sprite) {
    const std::size_t count = std::max<std::size_t>(1, sprite.frame_geometry.size());
    std::vector<Track<Rect>> tracks;
    std::map<std::string_view, std::size_t> places;
    for (const Box& box : sprite.boxes) {
        places[box.name] = tracks.size();
        tracks.push_back({box.name, std::vector(count, box.rect)});
    }
    for (std::size_t frame = 0; frame < sprite.frame_geometry.size(); ++frame) {
        for (const Box& box : sprite.frame_geometry[frame].boxes) {
            const auto [place, is_new] = places.try_emplace(box.name, tracks.size());
            if (is_new) tracks.push_back({box.name, std::vector<Rect>(count)});
            tracks[place->second].values[frame] = box.rect.empty() ? Rect{} : box.rect;
        }
    }
    for (Track<Rect>& track : tracks) drop_repeats_at_end(track.values);
    return tracks;
}

Json point_json(Point point) {
    return json_of_integers({{"x", point.x}, {"y", point.y}});
}

Json size_json(Size size) {
    return json_of_integers({{"w", size.w}, {"h", size.h}});
}

Json rect_json(Rect rect) {
    return json_of_integers({{"x", rect.x}, {"y", rect.y}, {"w", rect.w}, {"h", rect.h}});
}

Json boxes_json(std::span<const Box> boxes) {
    Json json = Json::object();
    for (const Box& box : boxes) add_member(json, box.name, rect_json(box.rect));
    return json;
}

void add_geometry(Json& json, const FrameGeometry& geometry) {
    if (geometry.pivot) add_member(json, "pivot", point_json(*geometry.pivot));
    if (!geometry.boxes.empty()) add_member(json, "boxes", boxes_json(geometry.boxes));
}

Json event_lists_json(std::span<const Event> events) {
    Json json = Json::object();
    while (!events.empty()) {
        const std::vector<std::string> names = event_names_at(events, events[0].entry);
        add_member(json, std::to_string(events[0].entry), names);
        events = events.subspan(names.size());
    }
    return json;
}

Json events_json(std::span<const Event> events) {
    Json json = event_lists_json(events);
    for (Json& names : json) {
        if (names.size() == 1) names = Json(names[0]);
    }
    return json;
}

}  // namespace celmill

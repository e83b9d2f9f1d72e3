#include "celmill/sprite/geometry_json.h"

#include "celmill/base/json.h"

namespace celmill {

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

#pragma once

#include <span>

#include "celmill/base/json_fwd.h"
#include "celmill/sprite/sprite.h"

/// How pivots, boxes and events are spelt in every JSON that celmill writes.
namespace celmill {

Json point_json(Point point);
Json size_json(Size size);
Json rect_json(Rect rect);

/// An object of rectangles, by name.
Json boxes_json(std::span<const Box> boxes);

/// Adds "pivot" and "boxes" to `json`, if there are any.
void add_geometry(Json& json, const FrameGeometry& geometry);

/// {"1": ["step"]}: the names of each entry that has any.
Json event_lists_json(std::span<const Event> events);

/// The same, with a lone name as a string: {"1": "step"}.
Json events_json(std::span<const Event> events);

}  // namespace celmill

#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/sprite/sprite.h"

/// Pivots and boxes that differ from frame to frame, and how every JSON that celmill writes spells them.
namespace celmill {

/// The limit on a sprite's frames times its boxes, if its frames have their own.
inline constexpr std::int64_t most_frame_boxes = 1 << 18;

/// A `Sprite::frame_geometry`, from all that holds for each frame. Empty if no frame differs from `shared`.
std::vector<FrameGeometry> differences_from(const FrameGeometry& shared, std::span<const FrameGeometry> frames);

/// Where a point of a frame goes.
using PointMap = std::function<Point(Point)>;

FrameGeometry moved(FrameGeometry geometry, const PointMap& map);

/// Moves the pivots and boxes of the sprite and of each frame.
void move_geometry(Sprite& sprite, const PointMap& map);
void shift_geometry(Sprite& sprite, Point by);

bool has_frame_pivots(const Sprite& sprite);
bool has_frame_boxes(const Sprite& sprite);

inline bool has_frame_geometry(const Sprite& sprite) {
    return has_frame_pivots(sprite) || has_frame_boxes(sprite);
}

/// A value for each frame. The last one also holds for all the later frames.
template <class Value>
struct Track {
    std::string name;
    std::vector<Value> values;

    Value at(int frame) const { return values[std::min(frame, count_of(values) - 1)]; }
};

/// The track has no values if no frame has a pivot. Otherwise a frame that has none gets 0,0.
Track<Point> pivot_track(const Sprite& sprite);

/// One for each box that the sprite or any frame has. A frame that lacks the box gets a rectangle of zeros.
std::vector<Track<Rect>> box_tracks(const Sprite& sprite);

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

#include "celmill/source/slices.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/limits.h"

namespace celmill {

void add_slices(std::span<const Slice> slices, std::optional<Point>& pivot, std::vector<Box>& boxes,
                Diagnostics& diagnostics) {
    std::map<std::string, int> uses;
    for (const Slice& slice : slices) {
        const auto key = std::ranges::find_if(slice.keys, [](const SliceKey& each) { return !each.bounds.empty(); });
        if (key == slice.keys.end()) continue;
        // Our own export states a centre twice: in its slice, and as the box that 1.0 wrote.
        if (slice.name.ends_with(".center") && std::ranges::count(boxes, Box{slice.name, key->bounds}) > 0) continue;
        const auto in_frame = [&](Point point) {
            const auto bounded = [](int value) { return std::clamp(value, -limits::image_side, limits::image_side); };
            return Point{bounded(key->bounds.x + point.x), bounded(key->bounds.y + point.y)};
        };
        const std::string name = unused_name(slice.name.empty() ? "slice" : slice.name, uses);
        boxes.push_back({name, key->bounds});
        if (key->center && !key->center->empty()) {
            boxes.push_back(
                {unused_name(name + ".center", uses), Rect::at(in_frame(key->center->origin()), key->center->size())});
        }
        if (key->pivot && !pivot) pivot = in_frame(*key->pivot);
        const auto is_elsewhere = [&](const SliceKey& other) {
            return std::tie(other.bounds, other.center, other.pivot) != std::tie(key->bounds, key->center, key->pivot);
        };
        if (std::ranges::any_of(slice.keys, is_elsewhere)) {
            diagnostics.push_back(
                warning(Rule::partly_read,
                        fmt::format("slice '{}' moves from frame to frame; only its first place is kept", name),
                        "a box belongs to the whole sprite; make one slice for each place"));
        } else if (const int start = std::ranges::min(slice.keys, {}, &SliceKey::frame).frame; start > 0) {
            diagnostics.push_back(warning(
                Rule::partly_read,
                fmt::format("slice '{}' starts at frame {}, but is kept for every frame", name, start),
                "a box belongs to the whole sprite; ignore it on the earlier frames, or start it at the first"));
        }
    }
}

}  // namespace celmill

// Turns Aseprite's slices into boxes and a pivot, for its documents and its exports alike.

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/base/text.h"
#include "celmill/import/aseprite/aseprite.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {
namespace {

/// A slice with the names of its boxes, and its keys in the order of their frames.
struct NamedSlice {
    std::string name;
    std::string center_name;  ///< empty if it gives no centre
    std::vector<SliceKey> keys;

    bool changes() const {
        const auto differ = [](const SliceKey& a, const SliceKey& b) {
            return std::tie(a.bounds, a.center, a.pivot) != std::tie(b.bounds, b.center, b.pivot);
        };
        return keys[0].frame > 0 || std::ranges::adjacent_find(keys, differ) != keys.end();
    }
};

bool has_center(const SliceKey& key) {
    return key.center && !key.center->empty();
}

void add_slice_key(const NamedSlice& slice, const SliceKey& key, std::optional<Point>& pivot, std::vector<Box>& boxes) {
    const auto in_frame = [&](Point point) {
        const auto bounded = [](int value) { return std::clamp(value, -limits::image_side, limits::image_side); };
        return Point{bounded(key.bounds.x + point.x), bounded(key.bounds.y + point.y)};
    };
    boxes.push_back({slice.name, key.bounds});
    if (has_center(key) && !slice.center_name.empty())
        boxes.push_back({slice.center_name, Rect::at(in_frame(key.center->origin()), key.center->size())});
    if (key.pivot && !pivot) pivot = in_frame(*key.pivot);
}

/// A key holds from its frame until the next key, and one with no area hides its slice.
FrameGeometry sliced_geometry(std::span<const NamedSlice> slices, int frame) {
    FrameGeometry geometry;
    for (const NamedSlice& slice : slices) {
        const auto after = std::ranges::upper_bound(slice.keys, frame, {}, &SliceKey::frame);
        if (after != slice.keys.begin() && !std::prev(after)->bounds.empty())
            add_slice_key(slice, *std::prev(after), geometry.pivot, geometry.boxes);
    }
    return geometry;
}

}  // namespace

void add_slices(std::span<const Slice> slices, ArtMetadata& metadata, Diagnostics& diagnostics,
                std::span<const int> frames) {
    std::vector<Box>& boxes = metadata.boxes;
    std::map<std::string, int> uses;
    std::vector<NamedSlice> named;
    for (const Slice& slice : slices) {
        const auto key = std::ranges::find_if(slice.keys, [](const SliceKey& each) { return !each.bounds.empty(); });
        if (key == slice.keys.end()) continue;
        // celmill's own export states a centre twice: in its slice, and as a box of its own.
        if (slice.name.ends_with(".center") && std::ranges::count(boxes, Box{slice.name, key->bounds}) > 0) continue;
        NamedSlice& added = named.emplace_back(
            NamedSlice{.name = unused_name(slice.name.empty() ? "slice" : slice.name, uses), .keys = slice.keys});
        if (has_center(*key)) added.center_name = unused_name(added.name + ".center", uses);
        std::ranges::stable_sort(added.keys, {}, &SliceKey::frame);
        add_slice_key(added, *key, metadata.pivot, boxes);
    }
    if (std::ranges::none_of(named, &NamedSlice::changes)) return;
    if (std::ssize(boxes) * std::ssize(frames) > most_frame_boxes) {
        diagnostics.push_back(warning(
            Rule::partly_read,
            fmt::format("its slices are over the limit of {} boxes in all frames; only their first places are kept",
                        most_frame_boxes),
            "use fewer slices, or split the document"));
        return;
    }
    // A centre that only a later key has takes no name from a box of the whole sprite.
    for (NamedSlice& slice : named) {
        if (slice.center_name.empty() && !uses.contains(slice.name + ".center"))
            slice.center_name = slice.name + ".center";
    }
    std::vector<FrameGeometry> each;
    for (const int frame : frames) each.push_back(sliced_geometry(named, frame));
    metadata.frame_geometry = differences_from({metadata.pivot, boxes}, each);
}

}  // namespace celmill

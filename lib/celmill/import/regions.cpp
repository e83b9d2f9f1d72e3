// Frames that are placed by their pivots, or packed as polygons.

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "celmill/import/atlas_file.h"
#include "celmill/import/text_file.h"

namespace celmill {

Point align_by_pivots(std::span<Region> frames, const Region& first) {
    const auto scaled = [](std::int64_t place, int to, int from) {
        return static_cast<int>(divide_nearest<std::int64_t>(place * to, from));
    };
    const Point pivot = first.pivot.value_or(Point{});
    const Size size = first.full;
    Rect all;
    for (Region& frame : frames) {
        const Point own = frame.pivot
                              ? *frame.pivot
                              : Point{scaled(pivot.x, frame.full.w, size.w), scaled(pivot.y, frame.full.h, size.h)};
        Rect around{-own.x, -own.y, frame.full.w, frame.full.h};
        // The engines mirror a frame about its pivot.
        if (frame.flip_x) around.x = -around.right();
        if (frame.flip_y) around.y = -around.bottom();
        frame.offset = {around.x + frame.offset.x, around.y + frame.offset.y};
        all = enclosing(all, around);
    }
    for (Region& frame : frames) {
        frame.offset = frame.rect.empty() ? Point{} : Point{frame.offset.x - all.x, frame.offset.y - all.y};
        frame.full = all.size();
    }
    return {-all.x, -all.y};
}

void set_triangles(Region& region, std::span<const double> vertices, std::span<const double> indexes) {
    constexpr std::size_t most_triangles = 4096;
    const auto is_vertex = [&](double index) { return index >= 0 && 2 * index + 1 < count_of(vertices); };
    if (vertices.empty() != indexes.empty() || indexes.size() % 3 != 0 || indexes.size() > 3 * most_triangles ||
        !std::ranges::all_of(indexes, is_vertex)) {
        fail(Rule::bad_frame,
             fmt::format("the polygon of '{}' must be 1 to {} 'triangles' of its 'verticesUV'", region.name,
                         most_triangles),
             "export the atlas again, or pack it as rectangles");
    }
    for (const double index : indexes) {
        const std::span vertex = vertices.subspan(2 * static_cast<std::size_t>(index), 2);
        region.triangles.push_back({readers::to_pixels(vertex[0]), readers::to_pixels(vertex[1])});
    }
}

Image inside_triangles(ImageView page, const Region& region) {
    const Rect stored = region.stored_rect();
    Image kept(stored.size());
    for (std::size_t first = 0; first < region.triangles.size(); first += 3) {
        const std::span corners = std::span(region.triangles).subspan(first, 3);
        for (int y = stored.y; y < stored.bottom(); ++y) {
            // The middle of a row crosses two edges, or none.
            double left = std::numeric_limits<double>::max();
            double right = std::numeric_limits<double>::lowest();
            for (std::size_t edge = 0; edge < 3; ++edge) {
                const Point a = corners[edge];
                const Point b = corners[(edge + 1) % 3];
                if ((a.y <= y) == (b.y <= y)) continue;
                const double x = a.x + (y + 0.5 - a.y) * (b.x - a.x) / (b.y - a.y);
                left = std::min(left, x);
                right = std::max(right, x);
            }
            if (left > right) continue;
            const int end = std::min(stored.right(), static_cast<int>(std::floor(right + 0.5)));
            for (int x = std::max(stored.x, static_cast<int>(std::ceil(left - 0.5))); x < end; ++x)
                kept.at(x - stored.x, y - stored.y) = page.at(x, y);
        }
    }
    return kept;
}

}  // namespace celmill

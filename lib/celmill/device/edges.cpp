#include "celmill/device/edges.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace celmill {
namespace {

constexpr std::array<Point, 4> four_sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

Point moved_by(Point from, Point way, int steps = 1) {
    return {from.x + steps * way.x, from.y + steps * way.y};
}

bool is_opaque_at(ImageView frame, Point at) {
    return frame.bounds().contains({at.x, at.y, 1, 1}) && frame.at(at.x, at.y).opaque();
}

/// The square of the change of colour from a pixel to the next; 0 unless both are opaque.
int colour_step(ImageView frame, Point at, Point way) {
    const Point next = moved_by(at, way);
    if (!is_opaque_at(frame, at) || !is_opaque_at(frame, next)) return 0;
    const Rgba a = frame.at(at.x, at.y);
    const Rgba b = frame.at(next.x, next.y);
    return (colour_distance(a, b) + (a.g - b.g) * (a.g - b.g)) / 4;
}

/// Whether the pixel is the darker side of the sharpest step of an edge, or lies in a thin dark line.
bool is_on_edge(ImageView frame, Point at, Point way) {
    constexpr int least_step = 27 * 27;
    constexpr int least_line_depth = 13;
    const Point next = moved_by(at, way);
    const Point before = moved_by(at, way, -1);
    if (!is_opaque_at(frame, next)) return false;
    const auto luma = [&](Point of) { return frame.at(of.x, of.y).luma(); };
    if (is_opaque_at(frame, before) && std::min(luma(before), luma(next)) - luma(at) >= least_line_depth) return true;
    // Of two equal steps, or two equally bright sides, the upper or left one takes the line.
    const int is_forward = way.x + way.y > 0 ? 1 : 0;
    const int step = colour_step(frame, at, way);
    return step >= least_step && luma(at) < luma(next) + is_forward &&
           step >= colour_step(frame, before, way) + is_forward && step > colour_step(frame, next, way) - is_forward;
}

void for_each_edge_pixel(ImageView frame, const auto& visit) {
    for (int y = 0; y < frame.h(); ++y) {
        for (int x = 0; x < frame.w(); ++x) {
            if (!frame.at(x, y).opaque()) continue;
            const auto way =
                std::ranges::find_if(four_sides, [&](Point each) { return is_on_edge(frame, {x, y}, each); });
            if (way != four_sides.end()) visit(Point{x, y}, *way);
        }
    }
}

/// Whether an opaque neighbour has another level.
bool level_changes_at(ImageView frame, const Bitmap& levels, Point at) {
    return std::ranges::any_of(four_sides, [&](Point way) {
        const Point next = moved_by(at, way);
        return is_opaque_at(frame, next) && levels.row(next.y)[next.x] != levels.row(at.y)[at.x];
    });
}

}  // namespace

bool is_painted_figure(ImageView frame) {
    constexpr std::size_t most_colours_of_pixel_art = 48;
    std::unordered_set<std::uint32_t> colours;
    bool has_clear = false;
    for (int y = 0; y < frame.h(); ++y) {
        for (const Rgba pixel : frame.row(y)) {
            has_clear = has_clear || !pixel.opaque();
            if (pixel.opaque() && colours.size() <= most_colours_of_pixel_art)
                colours.insert(rgba(pixel.r, pixel.g, pixel.b).bits());
        }
    }
    return has_clear && colours.size() > most_colours_of_pixel_art;
}

void draw_edges(ImageView frame, int top, bool is_dithered, Bitmap& levels) {
    const Bitmap plain = levels;
    const auto lit = static_cast<std::uint8_t>(top);
    if (is_dithered) {
        for_each_edge_pixel(frame, [&](Point at, Point way) { levels.row(at.y + way.y)[at.x + way.x] = lit; });
    }
    for_each_edge_pixel(frame, [&](Point at, Point /*way*/) {
        const bool is_in_the_dark = !is_dithered && plain.row(at.y)[at.x] == 0 && !level_changes_at(frame, plain, at);
        levels.row(at.y)[at.x] = is_in_the_dark ? lit : 0;
    });
}

InnerDetail inner_detail(ImageView frame, const Bitmap& levels) {
    InnerDetail detail;
    for_each_edge_pixel(frame, [&](Point at, Point /*way*/) {
        ++detail.edges;
        detail.shown += level_changes_at(frame, levels, at) ? 1 : 0;
    });
    return detail;
}

}  // namespace celmill

#include "celmill/import/description/tiled_fields.h"

#include <algorithm>
#include <cmath>

#include "celmill/base/maths.h"
#include "celmill/import/description/description.h"
#include "celmill/import/description/xml_fields.h"

namespace celmill::description {

std::string tiled_type(pugi::xml_node node) {
    return name_from(node, node.attribute("type").as_string(node.attribute("class").value()));
}

TiledPlacement tiled_placement(pugi::xml_node object) {
    return {.x = real_of(object, "x", -side, side, 0),
            .y = real_of(object, "y", -side, side, 0),
            .w = real_of(object, "width", 0, side, 0),
            .h = real_of(object, "height", 0, side, 0),
            .degrees = real_of(object, "rotation", -side, side, 0)};
}

Rect tiled_bounds(const TiledPlacement& box, pugi::xml_node object) {
    const double sine = maths::sin_degrees(box.degrees);
    const double cosine = maths::cos_degrees(box.degrees);
    std::vector<int> xs;
    std::vector<int> ys;
    // Adds a point of the box, and the pixels within a reach of where it turns to.
    const auto add = [&](double x, double y, double reach_x = 0, double reach_y = 0) {
        for (const int sign : {-1, 1}) {
            xs.push_back(to_pixels(box.x + (box.left + x) * cosine - (box.top + y) * sine + sign * reach_x));
            ys.push_back(to_pixels(box.y + (box.left + x) * sine + (box.top + y) * cosine + sign * reach_y));
        }
    };
    const auto length = [](double a, double b) { return std::sqrt(a * a + b * b); };
    const pugi::xml_node polygon = object.child(object.child("polygon").empty() ? "polyline" : "polygon");
    const std::vector<double> corners = reals_in(polygon.attribute("points").value());
    const double a = box.w / 2;
    const double b = box.h / 2;
    if (corners.size() >= 2) {
        for (std::size_t i = 0; i + 1 < corners.size(); i += 2) add(corners[i], corners[i + 1]);
    } else if (!object.child("point").empty()) {
        add(0, 0);
    } else if (!object.child("ellipse").empty()) {
        add(a, b, length(a * cosine, b * sine), length(a * sine, b * cosine));
    } else {
        for (const double x : {0.0, box.w}) {
            add(x, 0);
            add(x, box.h);
        }
    }
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [top, bottom] = std::ranges::minmax(ys);
    return {left, top, std::clamp(right - left, 1, side), std::clamp(bottom - top, 1, side)};
}

}  // namespace celmill::description

#include "celmill/source/description/tiled_fields.h"

#include <algorithm>
#include <cmath>

#include "celmill/base/maths.h"
#include "celmill/source/description/description.h"
#include "celmill/source/description/xml_fields.h"

namespace celmill::description {

std::string tiled_type(pugi::xml_node node) {
    return name_from(node, node.attribute("type").as_string(node.attribute("class").value()));
}

Rect tiled_object_bounds(pugi::xml_node object) {
    const pugi::xml_node polygon = object.child(object.child("polygon").empty() ? "polyline" : "polygon");
    const double w = real_of(object, "width", 0, side, 0);
    const double h = real_of(object, "height", 0, side, 0);
    std::vector<double> corners = reals_in(polygon.attribute("points").value());
    if (corners.size() < 2) corners = {0, 0, w, 0, w, h, 0, h};
    const double x = real_of(object, "x", -side, side, 0);
    const double y = real_of(object, "y", -side, side, 0);
    const double angle = real_of(object, "rotation", -side, side, 0);
    const double sine = maths::sin_degrees(angle);
    const double cosine = maths::cos_degrees(angle);
    std::vector<int> xs;
    std::vector<int> ys;
    for (std::size_t i = 0; i + 1 < corners.size(); i += 2) {
        xs.push_back(to_pixels(x + corners[i] * cosine - corners[i + 1] * sine));
        ys.push_back(to_pixels(y + corners[i] * sine + corners[i + 1] * cosine));
    }
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [top, bottom] = std::ranges::minmax(ys);
    return {left, top, std::clamp(right - left, 1, side), std::clamp(bottom - top, 1, side)};
}

}  // namespace celmill::description

#pragma once

#include "celmill/base/json.h"
#include "celmill/import/description/description.h"
#include "celmill/import/description/xml_fields.h"

/// What the JSON formats spell alike.
namespace celmill::description {

/// Empty if the member is missing, or is no string.
inline std::string optional_string(const Json& object, std::string_view key) {
    const Json* member = find_member(object, key);
    return member != nullptr && member->is_string() ? as_string(*member, key) : "";
}

/// From the key "scale", which is a number or its text.
inline double read_scale(const Json& object) {
    const Json* stated = find_member(object, "scale");
    if (stated == nullptr) return 1;
    return stated->is_number() ? usable_scale(as_number(*stated, "scale")) : scale_in(optional_string(object, "scale"));
}

/// From the keys x and y, which may be negative.
inline Point read_point(const Json& object) {
    return {integer_at(object, "x", -side, side), integer_at(object, "y", -side, side)};
}

/// From the keys x, y, w and h.
inline Rect read_rect(const Json& object, int lowest_origin = 0) {
    return {integer_at(object, "x", lowest_origin, side), integer_at(object, "y", lowest_origin, side),
            integer_at(object, "w", 0, side), integer_at(object, "h", 0, side)};
}

}  // namespace celmill::description

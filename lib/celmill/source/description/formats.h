#pragma once

#include "celmill/base/json_fwd.h"
#include "celmill/base/limits.h"
#include "celmill/source/description/description.h"

/// One reader for each format. Each returns nothing for a document that is not its own.
namespace celmill::description {

inline constexpr int side = limits::image_side;

std::optional<Description> read_own_atlas(const Json& root, Diagnostics& diagnostics);
std::optional<Description> read_packer_json(const Json& root, Diagnostics& diagnostics);
std::optional<Description> read_pixel_strings(const Json& root, Diagnostics& diagnostics);
std::optional<Description> read_xml(std::string_view text, Diagnostics& diagnostics);
std::optional<Description> read_rect_list(std::string_view text);

/// Whether the first line that says anything is a name and a rectangle.
bool starts_as_rect_list(std::string_view text);

/// From the keys x and y, which may be negative.
Point read_point(const Json& object);

/// From the keys x, y, w and h.
Rect read_rect(const Json& object, int lowest_origin = 0);

}  // namespace celmill::description

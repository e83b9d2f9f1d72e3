#pragma once

#include <optional>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

/// How a sheet is cut, and how else it might be, as the page draws it. Rectangles count from the picture's corner.
namespace celmill::editor {

/// `read` is the settings of the item's sheet. A grid that does not fit still has its cells, and its fault.
Json cut_json(const Item& item, const ReadOptions& read, const std::optional<Frame>& sheet);

/// The answers to "how is it cut?", the present one first: each with its settings, its cells, and the other sprites of
/// the folder that it would suit.
Json choices_json(const Catalogue& catalogue, const Item& item, const std::optional<Frame>& sheet);

}  // namespace celmill::editor

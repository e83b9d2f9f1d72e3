#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

/// What the page shows of a sprite: its cut, its frames, its code and its review in the list. Rectangles count from the
/// picture's corner. Reviewing a whole game takes long, so the page asks for a few at a time, and keeps each until its
/// key changes.
namespace celmill::editor {

/// `read` is the settings of the item's sheet. A grid that does not fit still has its cells, and its fault.
Json cut_json(const Item& item, const ReadOptions& read, const std::optional<Frame>& sheet);

/// All that the page shows of one item, with the pictures that are not among the `known` references.
/// `root` is the JSON of the catalogue's draft.
Json sprite_view(Catalogue& catalogue, const Json& root, const Item& item, std::set<std::string> known);

/// Changes with whatever may change the item's review.
std::string review_key(const Project& project, const Item& item);

/// Reviews the first of those sprites, and as many more as fit in a few milliseconds.
Json reviews_json(Catalogue& catalogue, std::span<const std::string> names);

/// The name, format and layout of each library and engine that the page offers.
Json libraries_json();

/// C that compiles alone, in the item's own layout. Its drawing call is that of `library`, if it takes that layout.
std::string c_code(Catalogue& catalogue, const Item& item, std::string_view library);

/// What the format `pixels` writes for that sprite alone.
std::string pixel_strings(Catalogue& catalogue, const Item& item);

}  // namespace celmill::editor

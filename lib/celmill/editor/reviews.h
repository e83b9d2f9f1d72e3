#pragma once

#include <span>
#include <string>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

/// What the list shows of a sprite once it has been loaded: a small picture, its findings and its flash. That takes
/// long for a whole game, so the page asks for a few at a time, and keeps each until the item's key changes.
namespace celmill::editor {

/// Changes with whatever may change the item's review.
std::string review_key(const Project& project, const Item& item);

/// Reviews the first of those sprites, and as many more as fit in a few milliseconds.
Json reviews_json(Catalogue& catalogue, std::span<const std::string> names);

}  // namespace celmill::editor

#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

/// Keeps what names frames, or places in them, on the same art when a sheet is cut in another way.
namespace celmill::editor {

struct Followed {
    /// What could not follow, in sentences for the user.
    std::vector<std::string> notes;
    /// The draft that the next change of this cut is to follow from, if it comes straight after. So the cuts that a
    /// user only passes through lose nothing. Empty to follow from the latest draft.
    std::string since;
};

/// As `change_settings`. If that changes a cut, it also rewrites the animations, pivots, boxes and sections.
/// `since` is that of the change before, if it was to the same sprite.
Followed change_and_follow(Json& root, Catalogue& catalogue, const SavedFile& file,
                           std::span<const std::string> sprites, const Json& values, std::string since);

}  // namespace celmill::editor

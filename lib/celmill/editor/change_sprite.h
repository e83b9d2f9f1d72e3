#pragma once

#include <string>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

/// Changes to a sprite's named parts. Each tries its keys out, and writes only those that make a difference.
/// `root` is the JSON of the catalogue's draft.
namespace celmill::editor {

struct NamedChange {
    std::string sprite;
    std::string name;
    std::string old_name;  ///< empty for a new one
};

/// Makes the animation play as `wanted` says, which has the shape that the page is given. A null removes it.
void change_animation(Json& root, Catalogue& catalogue, const NamedChange& change, const Json& wanted);

/// The same for a box, with its [x, y, w, h].
void change_box(Json& root, Catalogue& catalogue, const NamedChange& change, const Json& wanted);

}  // namespace celmill::editor

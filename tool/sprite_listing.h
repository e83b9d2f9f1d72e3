#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "celmill/base/json_fwd.h"
#include "celmill/pipeline/art.h"

namespace celmill::tool {

/// What stands around the sprites' texts.
struct Punctuation {
    std::string_view start;
    std::string_view between;
    std::string_view end;
    std::string_view if_none;  ///< all that is printed if there is no sprite
};

/// Prints what `describe` makes of each sprite as it is made, so that a long listing is never held whole.
void print_sprites(const Project& project, PlannedArt& art, Workers& workers, const Punctuation& punctuation,
                   const std::function<std::string(Sprite&, const Settings&)>& describe);

/// A value as `to_text` prints it inside a member of the outermost object.
std::string nested_text(const Json& json);

}  // namespace celmill::tool

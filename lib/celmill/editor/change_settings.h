#pragma once

#include <span>
#include <string>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

namespace celmill::editor {

/// Gives the sprites the settings in `values`, with the fewest keys: none that says what would hold anyway, and globs
/// for several sprites. A null takes a setting back. With no sprites they go to the top of the file.
/// `root` is the JSON of the catalogue's draft.
void change_settings(Json& root, const Catalogue& catalogue, std::span<const std::string> sprites, const Json& values);

}  // namespace celmill::editor

#pragma once

#include <string>
#include <vector>

#include "celmill/base/json_fwd.h"

namespace celmill::editor {

/// `theirs`, with what `mine` changed of `base`. Where both changed a key, mine wins, and `conflicts` gets its path.
Json merged(const Json& base, const Json& mine, const Json& theirs, std::vector<std::string>& conflicts);

}  // namespace celmill::editor

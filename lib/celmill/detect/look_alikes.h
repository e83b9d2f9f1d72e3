#pragma once

#include <optional>

#include "celmill/detect/candidates.h"

namespace celmill::detect {

/// Another grid that would have made the very pixels that `chosen` would, and that artists use too. No signal can
/// tell the two apart, so the networks' preference is only a habit of the art that they were fitted to.
std::optional<Grid> look_alike_of(const Candidates& candidates, const Candidate& chosen);

}  // namespace celmill::detect

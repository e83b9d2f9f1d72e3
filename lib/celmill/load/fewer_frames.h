#pragma once

#include "celmill/config/read_options.h"

namespace celmill {

/// Leaves out the unplayed and the repeated frames, as far as the options ask, and renumbers the rest.
void leave_out_frames(Sprite& sprite, const ReadOptions& options, Workers& workers);

}  // namespace celmill

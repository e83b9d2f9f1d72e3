#pragma once

#include "celmill/base/bytes.h"
#include "celmill/source/draft.h"

namespace celmill {

bool is_aseprite(ByteView start);

/// Draws each frame from the visible layers, or from those that `options.layers` picks, and takes the durations,
/// tags and slices. The draft has no name or file yet.
Draft read_aseprite(ByteView file, const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace celmill

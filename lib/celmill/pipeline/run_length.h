#pragma once

#include <cstdint>

#include "celmill/base/workers.h"
#include "celmill/image/frames.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Whether a loaded sprite keeps its frames or its sheet decoded. Any other decodes a frame each time it is asked.
bool holds_pixels(const Sprite& sprite);

/// The same frames, read once now and kept as runs of one colour, which is small for most art and about as quick as a
/// copy. Those past `most_bytes` are left to `source`; if there are none, `source` is not kept alive.
Frames run_length_coded(const Frames& source, Workers& workers, std::int64_t most_bytes);

}  // namespace celmill

#pragma once

#include "celmill/base/workers.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Whether the frames are one colour on transparency. Near a soft edge, that colour may have shifted as resampling
/// shifts it; anywhere else, a second shade is the artist's.
bool is_silhouette(const Frames& frames, Workers& workers);

}  // namespace celmill

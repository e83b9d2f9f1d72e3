#pragma once

#include "celmill/config/read_options.h"
#include "celmill/sprite/frame_geometry.h"

namespace celmill {

/// A pivot or a box of the settings holds for every frame. `map` takes their pixels to the frame's.
void apply_geometry_settings(Sprite& sprite, const ReadOptions& options, const PointMap& map);

}  // namespace celmill

#pragma once

#include "celmill/source/read_options.h"
#include "celmill/sprite/frame_geometry.h"

/// A sprite's pivots and boxes, as its frames are moved, scaled and mirrored.
namespace celmill {

/// Takes all that holds for each frame, and stores what differs from the sprite's.
void set_frame_geometry(Sprite& sprite, std::vector<FrameGeometry> of_frames);

/// A pivot or a box of the settings holds for every frame. `map` takes their pixels to the frame's.
void apply_geometry_settings(Sprite& sprite, const ReadOptions& options, const PointMap& map);

}  // namespace celmill

#pragma once

#include <optional>
#include <vector>

#include "celmill/import/tag.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// What art says of how its frames are played and placed, before any setting.
struct ArtMetadata {
    std::vector<Animation> animations;
    std::vector<Tag> tags;
    std::vector<Delay> delays;  ///< one for each frame, if the art times them
    std::optional<Rate> rate;   ///< if the art gives one for all
    int plays = 0;              ///< of an animation of all the frames; 0 is for ever
    std::optional<Point> pivot;
    std::vector<Box> boxes;
    std::vector<FrameGeometry> frame_geometry;  ///< empty, or one for each frame
    std::optional<SpriteKind> kind;
    std::shared_ptr<const Font> font;  ///< if the art places its own glyphs
};

}  // namespace celmill

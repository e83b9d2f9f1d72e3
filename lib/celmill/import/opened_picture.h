#pragma once

#include <optional>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/limits.h"
#include "celmill/image/clip.h"
#include "celmill/import/tag.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// The settings that change what a picture file decodes to.
struct OpenOptions {
    std::vector<std::string> layers;
    std::optional<Rgba> key_color;
    std::optional<Rect> region;  ///< the part that stands for the whole picture
    bool premultiplied = false;  ///< the file's colours are, and are to be made straight
    std::int64_t max_pixels = limits::default_pixels;

    bool operator==(const OpenOptions&) const = default;
};

/// All that a picture file says. Its pixels are decoded when they are asked for.
struct OpenedPicture {
    Clip clip;
    bool is_document = false;  ///< an editor's own file, whose one frame is no sheet unless a setting says so
    std::vector<Tag> tags;
    std::optional<Point> pivot;
    std::vector<Box> boxes;
    std::vector<FrameGeometry> frame_geometry;  ///< empty, or one for each frame of the clip
    Diagnostics diagnostics;
};

}  // namespace celmill

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/image/clip.h"
#include "celmill/source/tag.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

struct AsepriteFile {
    Clip clip;
    std::vector<Tag> tags;
    std::optional<Point> pivot;
    std::vector<Box> boxes;
};

bool is_aseprite(ByteView start);

/// The clip draws each frame from the layers that match `layers`, or from the visible ones if that is empty.
/// Throws an `Error` if the file is damaged, or if drawing all of it would take more than `max_pixels`.
AsepriteFile open_aseprite(Bytes file, std::span<const std::string> layers, std::int64_t max_pixels,
                           Diagnostics& diagnostics);

}  // namespace celmill

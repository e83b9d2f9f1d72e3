#pragma once

#include <functional>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

/// One stored frame of a GIF, an APNG or a WebP: an area that is drawn on what the frames before it left.
struct Patch {
    enum class Blend : std::uint8_t { replace, over };
    /// What happens to the area before the next patch is drawn.
    enum class Disposal : std::uint8_t { keep, clear, restore };

    Rect area;
    Blend blend = Blend::replace;
    Disposal disposal = Disposal::keep;
};

/// A thread-safe function that gives the picture which shows once a patch is drawn. It keeps a bounded number of
/// pictures: going forwards decodes each of n patches once, and going backwards about log n times.
std::function<Image(int index)> compose(Size size, std::vector<Patch> patches,
                                        std::function<Image(int index)> decode_patch);

}  // namespace celmill

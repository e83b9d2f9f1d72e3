#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// All that `diff` compares of a sprite. It holds no pixels, and nothing of how they were packed.
struct Fingerprint {
    Fingerprint(const Sprite& sprite, Workers& workers);

    std::string name;
    Size size;
    std::vector<std::uint64_t> frames;
    std::vector<std::string> files;  ///< of each frame
    std::vector<Animation> animations;
    FrameGeometry geometry;
    std::vector<FrameGeometry> frame_geometry;  ///< empty, or all that holds for each frame
};

/// A line for each difference: `+` for what was added, `-` removed, `~` changed.
std::vector<std::string> differences(std::span<const Fingerprint> before, std::span<const Fingerprint> after);

}  // namespace celmill

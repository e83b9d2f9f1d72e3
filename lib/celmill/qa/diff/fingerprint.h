#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Enough of a sprite to tell whether it changed. It holds no pixels, and nothing of how they were packed.
struct Fingerprint {
    Fingerprint(const Sprite& sprite, Workers& workers);

    static constexpr std::uint64_t blank = 0;

    std::string name;
    Size size;
    std::vector<std::uint64_t> frames;  ///< a digest of each, or `blank`
    std::vector<Animation> animations;
    FrameGeometry geometry;
    std::vector<FrameGeometry> frame_geometry;  ///< empty, or all that holds for each frame
    std::shared_ptr<const Font> font;
    std::shared_ptr<const TileMap> map;

    const FrameGeometry& geometry_of(int frame) const {
        return frame_geometry.empty() ? geometry : frame_geometry[frame];
    }
};

/// One sprite on both sides. Null for the side that lacks it.
struct SpritePair {
    const Fingerprint* before = nullptr;
    const Fingerprint* after = nullptr;

    const std::string& name() const { return (after != nullptr ? after : before)->name; }
};

/// Pairs sprites by name. Of the rest, two that share at least half of their pictures are one, renamed.
/// The pairs are in the order of their names.
std::vector<SpritePair> pair_sprites(std::span<const Fingerprint> before, std::span<const Fingerprint> after);

}  // namespace celmill

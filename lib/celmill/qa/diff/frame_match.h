#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace celmill {

/// Which frame became which, so that one frame put in does not make all the later ones differ.
struct FrameMatch {
    static constexpr int none = -1;

    std::vector<int> new_of;     ///< for each old frame
    std::vector<int> old_of;     ///< for each new frame
    std::vector<int> reordered;  ///< the new frames that kept their pictures, but not their order
};

/// Matches equal digests first. A frame that is left over takes the old one in its place, if that is left over too.
FrameMatch match_frames(std::span<const std::uint64_t> before, std::span<const std::uint64_t> after);

}  // namespace celmill

#pragma once

#include <cstdint>
#include <vector>

#include "celmill/sprite/animation.h"
#include "runtime/celmill.h"

namespace celmill {

/// An animation as the device holds it. The host plays it through the device's own code, so they cannot disagree.
class Playback {
public:
    /// `animation` must have passed `validate`.
    explicit Playback(const Animation& animation);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback() = default;

    std::uint32_t step_at(std::uint32_t elapsed_ms) const { return celmill_step_at(&anim_, elapsed_ms); }
    int frame_at(std::uint32_t elapsed_ms) const { return celmill_frame_at(&anim_, elapsed_ms); }

    /// The first whole millisecond at which `step` has begun.
    std::int64_t start_of(std::int64_t step) const {
        return divide_up<std::int64_t>(step * anim_.rate_ms, anim_.rate_steps);
    }

    const celmill_anim& anim() const { return anim_; }

private:
    std::vector<std::uint16_t> frames_;
    std::vector<std::uint16_t> holds_;
    celmill_anim anim_{};
};

}  // namespace celmill

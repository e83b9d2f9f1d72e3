#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "celmill/sprite/sprite.h"
#include "runtime/celmill.h"

/// Animations and events as the device holds them.
namespace celmill {

/// The host plays an animation through the device's own code, so they cannot disagree.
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

/// The name of each id of the sprite's events. Id 0 is no event and has an empty name; the rest are sorted.
/// Empty if the sprite has no events. Throws an `Error` if the ids do not fit 16 bits.
std::vector<std::string> event_names(const Sprite& sprite);

/// The events of one cycle, in the order that they pass.
struct EventTable {
    std::vector<int> steps;
    std::vector<int> ids;
};

/// `names` are the `event_names` of the animation's sprite.
EventTable event_table(const Animation& animation, std::span<const std::string> names);

}  // namespace celmill

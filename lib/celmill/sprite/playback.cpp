#include "celmill/sprite/playback.h"

#include <numeric>

namespace celmill {

static_assert(static_cast<int>(Mode::once) == CELMILL_ONCE && static_cast<int>(Mode::pingpong) == CELMILL_PINGPONG);

Playback::Playback(const Animation& animation) {
    for (const Entry entry : animation.entries) {
        frames_.push_back(static_cast<std::uint16_t>(entry.frame));
        holds_.push_back(static_cast<std::uint16_t>(entry.hold));
    }
    const int steps = animation.rate.num();
    const int ms = animation.rate.den() * 1000;
    anim_ = {.frames = frames_.data(),
             .holds = animation.has_holds() ? holds_.data() : nullptr,
             .rate_steps = static_cast<std::uint32_t>(steps / std::gcd(steps, ms)),
             .rate_ms = static_cast<std::uint32_t>(ms / std::gcd(steps, ms)),
             .cycle_steps = static_cast<std::uint32_t>(total_steps(animation.cycle())),
             .count = static_cast<std::uint16_t>(frames_.size()),
             .mode = static_cast<std::uint8_t>(animation.mode)};
}

}  // namespace celmill

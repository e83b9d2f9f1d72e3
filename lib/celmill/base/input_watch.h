#pragma once

#include <chrono>

#include "celmill/base/inputs.h"

namespace celmill {

/// Tells when inputs are worth a full look, at little cost however many they are. It listens to the system, and for
/// what that misses, goes round the inputs in a hundredth of the time that passes.
class InputWatch {
public:
    using Clock = std::chrono::steady_clock;

    /// Borrows `inputs`. Make a new watch once they have changed.
    explicit InputWatch(const Inputs& inputs);

    /// Whether an input may have changed since the last call, or before the first.
    bool may_have_changed(Clock::time_point now = Clock::now());

private:
    bool go_round(Clock::time_point now);

    const Inputs* inputs_;
    ChangeSignal signal_;
    Clock::time_point last_look_;
    Clock::duration time_left_{};  ///< for going round; negative after a slow look
    std::size_t next_ = 0;
};

}  // namespace celmill

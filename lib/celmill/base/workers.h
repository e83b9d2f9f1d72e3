#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace celmill {

/// Where work within a sprite has got to, such as frame 12 of 2000 of "clip". Each pass over the frames counts anew.
struct Step {
    std::string_view sprite;  ///< empty for work on a page
    std::string_view unit;
    int number = 0;
    int count = 0;
};

/// Called from any thread.
using StepListener = std::function<void(const Step&)>;

/// A pool of threads for loops. Loops may nest: a thread with nothing left of its own joins an inner one, so
/// that one sprite of many frames uses every core, as many small sprites do.
class Workers {
public:
    /// `threads` counts the caller; 0 means one for each core.
    explicit Workers(int threads = 0, StepListener listener = {});
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Calls `body` for 0 to `count - 1`, and returns when all calls have. If some throw, the exception of the
    /// lowest index is thrown again, so the outcome does not depend on the number of threads.
    void for_each(int count, const std::function<void(int)>& body);

    /// Long work reports its steps here. Empty if progress is not shown.
    const StepListener& listener() const { return listener_; }

private:
    class Pool;
    std::unique_ptr<Pool> pool_;
    StepListener listener_;
};

}  // namespace celmill

#pragma once

#include <functional>
#include <memory>

namespace celmill {

/// A pool of threads for loops. Loops may nest: a thread with nothing left of its own joins an inner one, so
/// that one sprite of many frames uses every core, as many small sprites do.
class Workers {
public:
    /// `threads` counts the caller; 0 means one for each core.
    explicit Workers(int threads = 0);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Calls `body` for 0 to `count - 1`, and returns when all calls have. If some throw, the exception of the
    /// lowest index is thrown again, so the outcome does not depend on the number of threads.
    void for_each(int count, const std::function<void(int)>& body);

private:
    class Pool;
    std::unique_ptr<Pool> pool_;
};

}  // namespace celmill

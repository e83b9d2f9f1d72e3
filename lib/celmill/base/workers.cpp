#include "celmill/base/workers.h"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "celmill/base/system.h"

namespace celmill {

class Workers::Pool {
public:
    explicit Pool(int threads) : unstarted_(threads - 1) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        changed_.notify_all();
        for (std::thread& thread : threads_) thread.join();
    }

    void run(int count, const std::function<void(int)>& body) {
        Loop loop{.body = &body, .count = count};
        std::unique_lock lock(mutex_);
        start_threads(count - 1);
        loop.age = ++loops_begun_;
        loops_.push_back(&loop);
        changed_.notify_all();
        work_on(loop, lock);
        while (loop.threads_inside > 0) {
            // Only newer loops: an older one would start a second sprite while this one is still held.
            if (Loop* inner = open_loop(loop.age)) {
                work_on(*inner, lock);
            } else {
                changed_.wait(lock);
            }
        }
        std::erase(loops_, &loop);
        if (loop.failure) std::rethrow_exception(loop.failure);
    }

private:
    struct Loop {
        const std::function<void(int)>* body = nullptr;
        int count = 0;
        std::atomic<int> next = 0;
        std::uint64_t age = 0;
        int threads_inside = 0;
        int failed_index = 0;
        std::exception_ptr failure;
    };

    /// Threads start when there is first work for them, so a build with nothing to do starts none.
    void start_threads(int wanted) {
        for (; unstarted_ > 0 && wanted > 0; --unstarted_, --wanted) {
            try {
                threads_.emplace_back([this] { serve(); });
            } catch (const std::system_error&) {
                unstarted_ = 0;  // The system allows no more; those that run do the work.
                return;
            }
        }
    }

    Loop* open_loop(std::uint64_t newer_than) const {
        for (Loop* loop : loops_) {
            if (loop->age > newer_than && loop->next < loop->count) return loop;
        }
        return nullptr;
    }

    void work_on(Loop& loop, std::unique_lock<std::mutex>& lock) {
        ++loop.threads_inside;
        lock.unlock();
        for (int index = 0; (index = loop.next++) < loop.count;) {
            try {
                (*loop.body)(index);
            } catch (...) {
                loop.next = loop.count;
                const std::lock_guard guard(mutex_);
                if (!loop.failure || index < loop.failed_index) {
                    loop.failure = std::current_exception();
                    loop.failed_index = index;
                }
            }
        }
        lock.lock();
        if (--loop.threads_inside == 0) changed_.notify_all();
    }

    void serve() {
        prepare_thread();
        std::unique_lock lock(mutex_);
        while (!stopping_) {
            if (Loop* loop = open_loop(0)) {
                work_on(*loop, lock);
            } else {
                changed_.wait(lock);
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Loop*> loops_;
    std::vector<std::thread> threads_;
    std::uint64_t loops_begun_ = 0;
    int unstarted_;
    bool stopping_ = false;
};

Workers::Workers(int threads, StepListener listener)
    : pool_(std::make_unique<Pool>(threads > 0 ? threads : usable_cores())), listener_(std::move(listener)) {}

Workers::~Workers() = default;

void Workers::for_each(int count, const std::function<void(int)>& body) {
    if (count == 1) body(0);
    if (count > 1) pool_->run(count, body);
}

}  // namespace celmill

#include <atomic>
#include <csignal>
#include <memory>
#include <thread>

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "celmill/base/system.h"

namespace celmill {
namespace {

std::atomic<int> threads_to_prepare = 0;                        // NOLINT(*-avoid-non-const-global-variables)
[[maybe_unused]] std::atomic<bool> keeps_freed_memory = false;  // NOLINT(*-avoid-non-const-global-variables)

void use_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t large_page = std::size_t{2} << 20;
    if (std::align(large_page, large_page, memory, bytes) != nullptr)
        ::madvise(memory, bytes / large_page * large_page, MADV_HUGEPAGE);
#endif
}

}  // namespace

std::optional<Size> terminal_size(Stream stream) {
    winsize size{};
    if (::ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) != 0) return std::nullopt;
    return size.ws_col > 0 && size.ws_row > 0 ? Size{size.ws_col, size.ws_row} : Size{80, 24};
}

int usable_cores() {
#ifdef __linux__
    cpu_set_t cores;
    if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void prepare_process() {
    // Passing a file size limit is then an error to report, like a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#ifdef __GLIBC__
    // Each sprite frees what the next one needs. Given back to the kernel, it would be faulted in again.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
    ::mallopt(M_TOP_PAD, 1 << 20);
    keeps_freed_memory = true;
    // Each takes up to a large page more than it needs, so on many cores only a few threads get them.
    threads_to_prepare = 4;
    prepare_thread();
#endif
}

void prepare_thread() {
    if (threads_to_prepare-- <= 0) return;
    // Freed at once, the block stays as the top of this thread's heap.
    constexpr std::size_t bytes = std::size_t{24} << 20;
    const auto block = std::make_unique_for_overwrite<char[]>(bytes);  // NOLINT(*-avoid-c-arrays)
    use_large_pages(block.get(), bytes);
}

void advise_large(void* memory, std::size_t bytes) {
#ifdef __GLIBC__
    // Such a block seldom fits in what has been freed, which would otherwise add to the peak.
    if (keeps_freed_memory && bytes >= std::size_t{12} << 20) static_cast<void>(::malloc_trim(0));
#endif
    use_large_pages(memory, bytes);
}

}  // namespace celmill

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "celmill/base/geometry.h"

/// What celmill asks of the operating system besides files. A port rewrites the _posix.cpp files alone.
namespace celmill {

enum class Stream : std::uint8_t { out = 1, err = 2 };

/// A little more than one tick of the clock that stamps files.
#ifdef _WIN32
inline constexpr std::chrono::milliseconds file_clock_tick{18};
#else
inline constexpr std::chrono::milliseconds file_clock_tick{12};
#endif

/// Columns and rows, if the stream is a terminal.
std::optional<Size> terminal_size(Stream stream);

/// The cores that this process may use.
int usable_cores();

/// Whether Make started this process, or one of its parents.
inline bool is_run_by_make() {
    return std::getenv("MAKELEVEL") != nullptr;
}

/// Tunes the allocator and the signals for a short run. For a program's `main`, not for library code.
void prepare_process();

/// Has the next allocations of this thread come from large pages, if `prepare_process` was called.
void prepare_thread();

/// Asks for large pages behind a large allocation, which spares most of its page faults.
/// After `prepare_process`, a very large one also gives freed memory back to the system.
void advise_large(void* memory, std::size_t bytes);

}  // namespace celmill

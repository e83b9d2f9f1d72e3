#include <algorithm>
#include <bit>
#include <thread>

#include "celmill/base/api_windows.h"
#include "celmill/base/system.h"

namespace celmill {

std::optional<Size> terminal_size(Stream stream) {
    HANDLE console = ::GetStdHandle(stream == Stream::out ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    DWORD mode = 0;
    CONSOLE_SCREEN_BUFFER_INFO info{};
    // A console that cannot be made to follow escape codes gets plain text, as a file does.
    if (!::GetConsoleMode(console, &mode) || !::GetConsoleScreenBufferInfo(console, &info) ||
        !::SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return std::nullopt;
    return Size{info.srWindow.Right - info.srWindow.Left + 1, info.srWindow.Bottom - info.srWindow.Top + 1};
}

int usable_cores() {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    if (::GetProcessAffinityMask(::GetCurrentProcess(), &own, &all) && own != 0) return std::popcount(own);
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void prepare_process() {
    // A drive with no card in it is then an error to report, and not a dialog that waits.
    ::SetErrorMode(SEM_FAILCRITICALERRORS);
}

// Large pages need a privilege that users do not have.
void prepare_thread() {}
void advise_large(void* /*memory*/, std::size_t /*bytes*/) {}

}  // namespace celmill

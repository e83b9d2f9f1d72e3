// The calls of the C library that Emscripten leaves empty without its own file system, or answers by spinning.
#include <csignal>
#include <cstdarg>
#include <ctime>
#include <span>

#include <sys/ioctl.h>
#include <wasi/api.h>

#include "packaging/npm/module/host.h"

using celmill::node::host;
using celmill::node::val;

namespace {

using SignalHandler = void (*)(int);

SignalHandler interrupt_handler = nullptr;

}  // namespace

void celmill::node::deliver_interrupt() {
    if (interrupt_handler != nullptr && host().call<bool>("takeInterrupt")) interrupt_handler(SIGINT);
}

extern "C" {

/// The host takes SIGTERM for SIGINT.
SignalHandler signal(int number, SignalHandler handler) {
    if (number != SIGINT) return SIG_DFL;
    interrupt_handler = handler;
    host().call<void>("catchInterrupts");
    return SIG_DFL;
}

int nanosleep(const timespec* time, timespec* /*left*/) {
    host().call<void>("sleep", static_cast<double>(time->tv_sec) * 1e3 + time->tv_nsec / 1e6);
    celmill::node::deliver_interrupt();
    return 0;
}

int ioctl(int stream, int request, ...) {
    const val size = request == TIOCGWINSZ ? host().call<val>("terminalSize", stream) : val::null();
    if (size.isNull()) return -1;
    std::va_list arguments;
    va_start(arguments, request);
    *va_arg(arguments, winsize*) = {size["rows"].as<std::uint16_t>(), size["columns"].as<std::uint16_t>()};
    va_end(arguments);
    return 0;
}

__wasi_errno_t __wasi_fd_write(__wasi_fd_t stream, const __wasi_ciovec_t* parts, std::size_t count,
                               __wasi_size_t* written) {
    *written = 0;
    for (const __wasi_ciovec_t& part : std::span(parts, count)) {
        const val bytes(emscripten::typed_memory_view(part.buf_len, part.buf));
        const auto fault = host().call<std::string>("print", stream, bytes);
        if (!fault.empty()) return fault == "ENOSPC" ? __WASI_ERRNO_NOSPC : __WASI_ERRNO_IO;
        *written += part.buf_len;
    }
    return __WASI_ERRNO_SUCCESS;
}
}

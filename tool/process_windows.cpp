#include <algorithm>
#include <memory>

#include "celmill/base/api_windows.h"
#include "tool/process.h"

// It needs windows.h first.
#include <shellapi.h>

namespace celmill::tool {

/// `argv` has lost whatever is not in the system's code page.
std::vector<std::string> program_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    const std::unique_ptr<wchar_t*[], decltype(&::LocalFree)> wide(::CommandLineToArgvW(::GetCommandLineW(), &count),
                                                                   &::LocalFree);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(from_wide(wide[i]));
    return arguments;
}

/// A console takes UTF-16, whatever its code page. A file or a pipe gets the bytes as they are.
std::error_code write_to(Stream stream, std::string_view text) {
    HANDLE handle = ::GetStdHandle(stream == Stream::out ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    const auto write_all = [&](auto rest, auto write) -> std::error_code {
        constexpr std::size_t most_at_once = 1 << 20;
        for (DWORD written = 0; !rest.empty(); rest.remove_prefix(written)) {
            if (!write(handle, rest.data(), static_cast<DWORD>(std::min(rest.size(), most_at_once)), &written, nullptr))
                return {static_cast<int>(::GetLastError()), std::system_category()};
        }
        return {};
    };
    DWORD mode = 0;
    return ::GetConsoleMode(handle, &mode) ? write_all(std::wstring_view(to_wide(text)), &::WriteConsoleW)
                                           : write_all(text, &::WriteFile);
}

}  // namespace celmill::tool

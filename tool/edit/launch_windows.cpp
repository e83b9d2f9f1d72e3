#include "celmill/base/api_windows.h"
#include "tool/edit/launch.h"

// It needs windows.h first.
#include <shellapi.h>

namespace celmill::tool {

bool serve_http(const HttpService& service) {
    return celmill_serve_http(service);
}

bool open_in_browser(const std::string& address) {
    constexpr INT_PTR highest_error = 32;
    HINSTANCE result = ::ShellExecuteW(nullptr, L"open", to_wide(address).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
    return reinterpret_cast<INT_PTR>(result) > highest_error;
}

}  // namespace celmill::tool

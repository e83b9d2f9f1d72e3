#pragma once

#include <string>
#include <string_view>

#include <windows.h>

/// The Windows API, and its UTF-16. Only `_windows.cpp` files include this.
namespace celmill {

inline std::wstring to_wide(std::string_view text) {
    const int size = static_cast<int>(text.size());
    std::wstring wide(text.size(), L'\0');
    wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
    return wide;
}

inline std::string from_wide(std::wstring_view wide) {
    const int size = static_cast<int>(wide.size());
    std::string text(3 * wide.size(), '\0');
    text.resize(::WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr));
    return text;
}

}  // namespace celmill

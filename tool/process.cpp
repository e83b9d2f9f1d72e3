#include "tool/process.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace celmill::tool {

std::vector<std::string> program_arguments(int argc, char** argv) {
    return {argv + std::min(argc, 1), argv + argc};
}

std::error_code write_to(Stream stream, std::string_view text) {
    std::FILE* const file = stream == Stream::out ? stdout : stderr;
    if (std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0) return {};
    return {errno, std::generic_category()};
}

}  // namespace celmill::tool

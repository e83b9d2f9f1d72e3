#include "celmill/base/path.h"

#include <algorithm>

#include "celmill/base/text.h"

namespace celmill {

std::string extension_of(const Path& path) {
    const std::string ending = path.extension().string();
    const bool is_extension =
        ending.size() > 1 && is_letter(ending[1]) &&
        std::all_of(ending.begin() + 1, ending.end(), [](char c) { return is_letter(c) || is_digit(c); });
    return is_extension ? fold_case(ending.substr(1)) : "";
}

std::string stem_of(const Path& path) {
    return (extension_of(path).empty() ? path.filename() : path.stem()).string();
}

Path normal_path(const Path& path) {
    const Path normal = path.lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

Path stated_path(std::string_view text) {
    return replace_all(text, "\\", "/");
}

Path stated_local_path(std::string_view text) {
    const std::size_t slashes = std::min(text.find_first_not_of("/\\"), text.size());
    return stated_path(text.substr(slashes > 0 ? slashes - 1 : 0));
}

bool is_within(const Path& path, const Path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool stays_inside(const Path& path) {
    const auto goes_down = [](const Path& part) { return !part.empty() && part != "." && part != ".."; };
    return !path.empty() && !path.has_root_path() && path.string().find('\0') == std::string::npos &&
           std::all_of(path.begin(), path.end(), goes_down);
}

}  // namespace celmill

#include "celmill/base/path.h"

#include <algorithm>
#include <vector>

#include "celmill/base/text.h"

namespace celmill {

std::string_view parent_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    if (slash == std::string_view::npos) return {};
    return path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string_view leaf_of(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view without_extension(std::string_view path) {
    const std::string_view leaf = leaf_of(path);
    const std::size_t dot = leaf.rfind('.');
    if (dot == std::string_view::npos || dot == 0) return path;
    const std::string_view ending = leaf.substr(dot + 1);
    const bool is_extension = !ending.empty() && is_letter(ending[0]) &&
                              std::ranges::all_of(ending, [](char c) { return is_letter(c) || is_digit(c); });
    return is_extension ? path.substr(0, path.size() - ending.size() - 1) : path;
}

std::string extension_of(std::string_view path) {
    return fold_case(path.substr(std::min(without_extension(path).size() + 1, path.size())));
}

std::string join_path(std::string_view folder, std::string_view path) {
    if (folder.empty() || folder == "." || path.starts_with('/')) return std::string(path);
    std::string joined(folder);
    if (!path.empty() && !folder.ends_with('/')) joined += '/';
    return joined.append(path);
}

std::string normal_path(std::string_view path) {
    std::vector<std::string> parts;
    for (const std::string_view part : words(path, "/")) {
        if (part == ".." && !parts.empty() && parts.back() != "..") {
            parts.pop_back();
        } else if (part != ".") {
            parts.emplace_back(part);
        }
    }
    if (path.starts_with('/')) return "/" + join(parts, "/");
    return parts.empty() ? "." : join(parts, "/");
}

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) &&
           (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

bool stays_inside(std::string_view path) {
    return std::ranges::none_of(split(path, '/'), [](std::string_view part) {
        return part.empty() || part == "." || part == ".." || part.find('\0') != std::string_view::npos;
    });
}

}  // namespace celmill

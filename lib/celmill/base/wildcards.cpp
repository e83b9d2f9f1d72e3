#include "celmill/base/wildcards.h"

#include <algorithm>
#include <utility>

#include "celmill/base/diagnostic.h"
#include "celmill/base/glob.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

bool has_wildcard(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

/// Brackets and braces are common in the names of art, and mean nothing to those shells.
std::string without_glob_syntax(std::string_view name) {
    std::string plain = fold_case(name);
    std::ranges::replace(plain, '[', '\1');
    std::ranges::replace(plain, '{', '\2');
    return plain;
}

void add_matches(const FileSystem& files, const Path& folder, const std::string& pattern, std::vector<Path>& found) {
    std::vector<FolderItem> items;
    succeeds([&] { items = files.list(folder.has_relative_path() ? folder : folder / "."); });
    for (const FolderItem& item : items) {
        if (!item.name.starts_with('.') && glob_matches(without_glob_syntax(pattern), without_glob_syntax(item.name)))
            found.push_back(folder / item.name);
    }
}

}  // namespace

std::vector<std::string> expand_wildcards(const FileSystem& files, const std::string& argument) {
    const Path whole = argument;
    if (!has_wildcard(whole.string()) || files.exists(whole)) return {argument};
    std::vector<Path> found{Path()};
    for (const Path& part : whole) {
        for (const Path& folder : std::exchange(found, {})) {
            if (has_wildcard(part.string())) {
                add_matches(files, folder, part.string(), found);
            } else if (files.exists(folder / part)) {
                found.push_back(folder / part);
            }
        }
    }
    std::vector<std::string> paths;
    for (const Path& path : found) paths.push_back(path.generic_string());
    std::ranges::sort(paths);
    return paths.empty() ? std::vector{argument} : paths;
}

}  // namespace celmill

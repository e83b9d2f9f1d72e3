#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/base/glob.h"

namespace celmill {

/// The part of a project that a run is asked for. With no globs and no paths, it is all of it.
struct Selection {
    std::vector<std::string> globs;  ///< of sprites' names
    std::vector<Path> paths;         ///< canonical: files and folders within the project's art
    const FileSystem* files = nullptr;

    bool is_all() const { return globs.empty() && paths.empty(); }
    bool names_files() const { return !paths.empty(); }

    bool has_name(std::string_view name) const { return globs.empty() || any_glob_matches(globs, name); }

    bool has_file(const Path& file) const {
        if (paths.empty()) return true;
        const Path place = files->canonical(file);
        return std::ranges::any_of(paths, [&](const Path& path) { return is_within(place, path); });
    }
};

}  // namespace celmill

#pragma once

#include <string>
#include <string_view>

#ifdef _WIN32
#include "celmill/base/windows_path.h"
#else
#include <filesystem>
#endif

/// What celmill asks of paths beyond `std::filesystem::path`. Nothing here touches the disk.
namespace celmill {

#ifdef _WIN32
using Path = WindowsPath;
#else
using Path = std::filesystem::path;
#endif

/// "png" of "c.PNG". An ending with a digit first, as in "walk.001", or with a space, is no extension.
std::string extension_of(const Path& path);

/// "c" of "a/b/c.png", and "walk.001" of "walk.001".
std::string stem_of(const Path& path);

/// `path` below `folder`, with no "./" before it.
inline Path below(const Path& folder, const Path& path) {
    return folder.native().size() == 1 && folder == "." ? path : folder / path;
}

/// `lexically_normal`, with no trailing slash.
Path normal_path(const Path& path);

/// A path that a file states, which may have been written on Windows.
Path stated_path(std::string_view text);

/// The same, for a path in art. It never leads to another computer, which Windows would log in to.
Path stated_local_path(std::string_view text);

/// Whether `path` is `folder` or lies below it. Both must be canonical.
bool is_within(const Path& path, const Path& folder);

/// Whether `path` is relative and cannot lead out of the folder that it is joined to.
bool stays_inside(const Path& path);

}  // namespace celmill

#pragma once

#include <string>
#include <string_view>

/// Paths are strings with `/` between their parts. Nothing here touches the disk.
namespace celmill {

/// "a/b" of "a/b/c.png"; empty when there is no folder.
std::string_view parent_of(std::string_view path);

/// "c.png" of "a/b/c.png".
std::string_view leaf_of(std::string_view path);

/// "png" of "c.PNG". An ending that starts with a digit, as in "walk.001", is no extension.
std::string extension_of(std::string_view path);

/// "a/b/c" of "a/b/c.png".
std::string_view without_extension(std::string_view path);

/// `path` below `folder`, unless it is absolute.
std::string join_path(std::string_view folder, std::string_view path);

/// `path` with no ".", "..", doubled or trailing "/" that can be left out.
std::string normal_path(std::string_view path);

/// Whether `path` is `folder` or lies below it. Both must be canonical.
bool is_within(std::string_view path, std::string_view folder);

/// Whether `path` is relative and cannot lead out of the folder that it is joined to.
bool stays_inside(std::string_view path);

}  // namespace celmill

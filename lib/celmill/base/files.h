#pragma once

#include <string>
#include <vector>

#include "celmill/base/system.h"

/// Whole-file operations. Failures throw an `Error` that names the path.
namespace celmill {

/// A text file as `decode_text` gives it. Refuses one past the size limit.
std::string read_text(const std::string& path);

/// Writes beside `path` and then renames, so that the file is always the old one or the new one.
void replace_file(const std::string& path, ByteView bytes);

/// Creates the folder and its parents. Returns those that were new, the deepest first.
std::vector<std::string> create_folders(const std::string& path);

void rename_file(const std::string& from, const std::string& to);

/// Sets the file's modification time to now.
void touch_file(const std::string& path);

/// Removes a file or an empty folder, and returns whether it did.
bool remove_entry(const std::string& path);

/// Removes what it can of a folder and its content. Links are not followed.
void remove_tree(const std::string& path);

/// The absolute path with every link resolved, as far as it exists.
std::string canonical_path(const std::string& path);

/// The way to `path` from `folder`.
std::string relative_path(const std::string& path, const std::string& folder);

}  // namespace celmill

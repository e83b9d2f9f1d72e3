#pragma once

#include <string>
#include <vector>

#include "celmill/base/byte_source.h"
#include "celmill/base/file_system.h"

/// Whole-file operations. Failures throw an `Error` that names the path.
namespace celmill {

/// The bytes of a text file. Refuses one past the size limit.
Bytes read_text_bytes(const FileSystem& files, const Path& path);

/// The same, as `decode_text` gives it.
std::string read_text(const FileSystem& files, const Path& path);

/// The file's first `most` bytes, read a piece at a time. Borrows `files`.
ByteSource source_of(const FileSystem& files, const Path& path, std::int64_t most = INT64_MAX);

/// Writes `bytes` to `draft`, and blames a failure on `target`, which the draft is to become.
void write_draft(FileSystem& files, const Path& draft, const ByteSource& bytes, const Path& target);

/// Writes beside `path` and then renames, so that the file is always the old one or the new one. The draft has a
/// fixed name, so the next run removes one that a killed run left; the caller keeps other runs from the same `path`.
void replace_file(FileSystem& files, const Path& path, ByteView bytes);
void replace_file(FileSystem& files, const Path& path, const ByteSource& bytes);

/// The same for a file that users keep and cannot make again. It keeps its permissions, a link to it stays a link, and
/// it is on the disk when this returns. Runs take turns.
void save_file(FileSystem& files, const Path& path, ByteView bytes);

/// Creates the folder that `path` lies in, and waits for it.
FolderLock lock_folder_of(FileSystem& files, const Path& path);

/// Creates the folder and its parents, and makes sure that files can be added. Returns the new ones, deepest first.
std::vector<Path> create_folders(FileSystem& files, const Path& folder);

/// Removes what it can of a folder and its content. Links are not followed.
void remove_tree(FileSystem& files, const Path& folder);

/// Removes the folder if it is empty and no link, and returns whether it did.
bool remove_if_empty(FileSystem& files, const Path& folder);

/// The way to `path` from `folder`. It is absolute if they are on two drives.
Path relative_path(const FileSystem& files, const Path& path, const Path& folder);

}  // namespace celmill

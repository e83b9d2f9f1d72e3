#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"

/// Reading, replacing and finding files through a `FileSystem`. Failures throw an `Error` that names the path.
namespace celmill {

/// Returns what `work` does. Any `Error` of it is thrown again as a fault of `file`.
auto blaming(const Path& file, const auto& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail_at(file.generic_string(), error);
    }
}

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
/// it is on the disk when this returns. The folder is locked meanwhile.
void save_file(FileSystem& files, const Path& path, ByteView bytes);

/// Creates the folder that `path` lies in, and locks it.
FolderLock lock_folder_of(FileSystem& files, const Path& path);

/// Creates the folder and its parents, and makes sure that files can be added. Returns the new ones, deepest first.
std::vector<Path> create_folders(FileSystem& files, const Path& folder);

/// Removes what it can of a folder and its content. Links are not followed.
void remove_tree(FileSystem& files, const Path& folder);

/// Removes the folder if it is empty and no link, and returns whether it did.
bool remove_if_empty(FileSystem& files, const Path& folder);

/// `path` relative to `folder`. It is absolute if they are on two drives.
Path relative_path(const FileSystem& files, const Path& path, const Path& folder);

/// The content of a file: held in memory, or read in parts as it is needed. Any thread may read it.
class FileBytes {
public:
    FileBytes(Bytes held) : held_(std::move(held)) {}

    /// Borrows `files`. A read throws an `Error` if the file has changed since this call.
    FileBytes(const FileSystem& files, Path path);

    std::int64_t size() const { return files_ != nullptr ? stamp_.size : std::ssize(held_); }

    Bytes whole() &&;

private:
    friend class FileReader;

    Bytes held_;
    const FileSystem* files_ = nullptr;
    Path path_;
    Stamp stamp_;
};

/// Reads a file through a small buffer. A view that it gives lasts until its next call.
/// Going past the end throws an `Error`.
class FileReader {
public:
    /// Borrows `file`.
    explicit FileReader(const FileBytes& file) : file_(file), window_(file.held_) {}
    FileReader(const FileReader&) = delete;
    FileReader& operator=(const FileReader&) = delete;
    ~FileReader() = default;

    std::int64_t position() const { return position_; }
    std::int64_t left() const { return file_.size() - position_; }
    void go_to(std::int64_t position) { position_ = position; }

    ByteView take(std::int64_t count);
    ByteView take(FileRange range);

    /// Returns the range that it skipped.
    FileRange skip(std::int64_t count);

private:
    const FileBytes& file_;
    std::int64_t position_ = 0;
    Bytes buffer_;
    ByteView window_;  ///< the buffer, or all of a file that is held
    std::int64_t window_offset_ = 0;
};

/// The paths that `*` and `?` in an argument stand for, in order, for shells that leave that to the program.
/// They match within one name, in any case, and nothing hidden. An argument that exists, or matches nothing, stays.
std::vector<std::string> expand_wildcards(const FileSystem& files, const std::string& argument);

}  // namespace celmill

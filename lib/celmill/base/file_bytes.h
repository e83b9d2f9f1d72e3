#pragma once

#include <cstdint>

#include "celmill/base/bytes.h"
#include "celmill/base/file_system.h"

namespace celmill {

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

/// Walks a file through a small buffer. A view that it gives lasts until its next call.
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

    /// Reads nothing, and returns what it passed.
    FileRange skip(std::int64_t count);

private:
    const FileBytes& file_;
    std::int64_t position_ = 0;
    Bytes buffer_;
    ByteView window_;  ///< the buffer, or all of a file that is held
    std::int64_t window_offset_ = 0;
};

}  // namespace celmill

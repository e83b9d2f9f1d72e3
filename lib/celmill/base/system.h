#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/geometry.h"

/// All that celmill asks of the operating system beyond standard C++. A port rewrites system_posix.cpp alone.
/// Failures throw an `Error` that names the path.
namespace celmill {

/// The same for every path that leads to one file: its device and its inode.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Changes whenever a file's content may have. No program can set `changed_ns` back, as it can `modified_ns`.
struct Stamp {
    std::int64_t size = 0;
    std::int64_t modified_ns = 0;
    std::int64_t changed_ns = 0;
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    FileIdentity identity() const { return {device, inode}; }
    bool same_file(const Stamp& other) const { return identity() == other.identity(); }
    bool operator==(const Stamp&) const = default;
};

enum class FileKind : std::uint8_t { missing, file, folder, other };

/// What a path leads to, through any links.
struct FileStatus {
    FileKind kind = FileKind::missing;
    Stamp stamp;
};

struct FolderEntry {
    std::string name;
    FileStatus status;
    bool is_link = false;
};

FileStatus status_of(const std::string& path);

/// In no particular order.
std::vector<FolderEntry> list_folder(const std::string& path);

/// The file's bytes, or the first `most` of them.
Bytes read_file(const std::string& path, std::int64_t most = INT64_MAX);

/// Creates or replaces the file in place. `shown_as` names it in an error.
void write_file(const std::string& path, ByteView bytes, const std::string& shown_as);

/// Throws an `Error` unless files can be added to the folder.
void check_writable(const std::string& folder);

/// Holds a folder against other runs of celmill until it is destroyed or the process ends.
class FolderLock {
public:
    /// Waits for the folder. `holds` is false if it was removed or replaced meanwhile.
    explicit FolderLock(const std::string& path);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    bool holds() const { return holds_; }

private:
    int descriptor_ = -1;
    bool holds_ = false;
};

enum class Stream : std::uint8_t { out = 1, err = 2 };

/// Columns and rows, if the stream is a terminal.
std::optional<Size> terminal_size(Stream stream);

/// The cores that this process may use.
int usable_cores();

/// Tunes the allocator and the signals for a short run. For a program's `main`, not for library code.
void prepare_process();

/// Asks for large pages behind a large allocation, which spares most of its page faults.
void advise_large(void* memory, std::size_t bytes);

}  // namespace celmill

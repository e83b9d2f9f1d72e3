#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/path.h"

namespace celmill {

class Workers;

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

    static void fields(auto& self, auto& visit) {
        visit(self.size, self.modified_ns, self.changed_ns, self.device, self.inode);
    }
};

enum class FileKind : std::uint8_t { missing, file, folder, other };

/// What a path leads to, through any links.
struct FileStatus {
    FileKind kind = FileKind::missing;
    Stamp stamp;

    bool operator==(const FileStatus&) const = default;
};

struct FileRange {
    std::int64_t offset = 0;
    std::int64_t size = 0;
};

struct FolderItem {
    std::string name;
    FileStatus status;
    bool is_link = false;
};

/// Holds a folder against other runs of celmill until it is destroyed or the process ends.
using FolderLock = std::shared_ptr<const void>;

/// Says whether the system has told of a change since the last call.
using ChangeSignal = std::function<bool()>;

/// The library's one way to files. Any thread may call it. Failures throw an `Error` that names the path.
class FileSystem {
public:
    FileSystem() = default;
    FileSystem(const FileSystem&) = delete;
    FileSystem& operator=(const FileSystem&) = delete;
    virtual ~FileSystem() = default;

    virtual FileStatus status(const Path& path) const = 0;

    /// In no particular order.
    virtual std::vector<FolderItem> list(const Path& folder) const = 0;

    /// The same, with the help of `workers` where that is quicker.
    virtual std::vector<FolderItem> list_in_parallel(const Path& folder, Workers& /*workers*/) const {
        return list(folder);
    }

    /// Asks the system to tell of changes to what is in those folders. It may refuse, or miss some, as on a network
    /// share, and it may tell of others too. Only the latest watch need work.
    virtual ChangeSignal watch(std::span<const std::string> folders) const = 0;

    /// The file's first `most` bytes.
    virtual Bytes read_start(const Path& path, std::int64_t most) const = 0;

    /// All of a range of the file. It is a failure if the file no longer has that stamp.
    virtual Bytes read_range(const Path& path, const Stamp& stamp, FileRange range) const = 0;

    /// The absolute path with every link resolved, as far as it exists.
    virtual Path canonical(const Path& path) const = 0;

    /// Creates or replaces the file in place.
    virtual void write(const Path& path, ByteView bytes) = 0;

    /// Adds to the end of a file that `write` made.
    virtual void append(const Path& path, ByteView bytes) = 0;

    /// Creates the file with the permissions of `like`, if that exists, and waits until the bytes are on the disk.
    virtual void write_synced(const Path& path, ByteView bytes, const Path& /*like*/) { write(path, bytes); }

    /// Waits until the renames in the folder are on the disk, where the system offers that.
    virtual void sync_folder(const Path& /*folder*/) {}

    /// Creates the folder if it is not there, and makes sure that files can be added. Its parent must exist.
    virtual void prepare_folder(const Path& folder) = 0;

    virtual void rename(const Path& from, const Path& to) = 0;

    /// Gives the file a second name, or else a copy. A link is duplicated, not followed.
    virtual void duplicate(const Path& from, const Path& to) = 0;

    /// Removes a file, a link or an empty folder, and returns whether it did.
    virtual bool remove(const Path& path) = 0;

    /// Sets the file's modification time: to that of `like`, or else to now.
    virtual void touch(const Path& path, const Stamp* like) = 0;

    /// Waits for the folder. Null if it was removed or replaced meanwhile.
    virtual FolderLock lock(const Path& folder) = 0;

    Bytes read(const Path& path) const { return read_start(path, INT64_MAX); }
    bool is_file(const Path& path) const { return status(path).kind == FileKind::file; }
    bool exists(const Path& path) const { return status(path).kind != FileKind::missing; }
};

/// Throws the `Error` for a file that was saved again, or cut short, between two reads of it.
[[noreturn]] void fail_changed(const Path& path);

/// The machine's own files.
FileSystem& disk();

}  // namespace celmill

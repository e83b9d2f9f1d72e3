#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#ifdef _WIN32
#include "celmill/base/windows_path.h"
#else
#include <filesystem>
#endif

#include "celmill/base/bytes.h"

/// Paths, and the interface through which the library reaches files, on the disk or in memory.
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

/// `folder / path`, with no "./" at the start.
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

/// Locks a folder against other runs of celmill until it is destroyed or the process ends.
using FolderLock = std::shared_ptr<const void>;

/// Returns whether the system has reported a change since the last call.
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

    /// Asks the system to report changes in the folders. It may refuse, miss changes, as on a network share, or
    /// report other changes too. Only the latest watch need work.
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

    /// Waits for the folder's lock. Null if it was removed or replaced meanwhile.
    virtual FolderLock lock(const Path& folder) = 0;

    Bytes read(const Path& path) const { return read_start(path, INT64_MAX); }
    bool is_file(const Path& path) const { return status(path).kind == FileKind::file; }
    bool exists(const Path& path) const { return status(path).kind != FileKind::missing; }
};

/// Throws the `Error` for a file that was saved again, or cut short, between two reads of it.
[[noreturn]] void fail_changed(const Path& path);

/// The machine's own files.
FileSystem& disk();

/// Files and folders in memory, with no links. Relative paths count from the root.
class MemoryFileSystem : public FileSystem {
public:
    FileStatus status(const Path& path) const override;
    std::vector<FolderItem> list(const Path& folder) const override;
    ChangeSignal watch(std::span<const std::string> folders) const override;
    Bytes read_start(const Path& path, std::int64_t most) const override;
    Bytes read_range(const Path& path, const Stamp& stamp, FileRange range) const override;
    Path canonical(const Path& path) const override;
    void write(const Path& path, ByteView bytes) override;
    void append(const Path& path, ByteView bytes) override;
    void prepare_folder(const Path& folder) override;
    void rename(const Path& from, const Path& to) override;
    void duplicate(const Path& from, const Path& to) override;
    bool remove(const Path& path) override;
    void touch(const Path& path, const Stamp* like) override;
    FolderLock lock(const Path& folder) override;

private:
    struct Node {
        FileStatus status;
        Bytes bytes;
    };

    Node& node_of(const Path& path, FileKind kind);

    mutable std::mutex mutex_;
    std::map<Path, Node> nodes_{{"/", {{FileKind::folder}}}};
    std::int64_t changes_ = 0;  ///< stands in for the clock, and numbers the files
};

}  // namespace celmill

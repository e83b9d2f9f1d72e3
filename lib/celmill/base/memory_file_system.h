#pragma once

#include <map>
#include <mutex>

#include "celmill/base/file_system.h"

namespace celmill {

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

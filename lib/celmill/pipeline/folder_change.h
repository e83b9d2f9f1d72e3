#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "celmill/base/byte_source.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/base/geometry.h"

namespace celmill {

/// Changes to the files below a folder, which are made all together or not at all. Paths are relative to the folder,
/// which the caller holds against other runs.
class FolderChange {
public:
    /// Borrows `files`.
    FolderChange(FileSystem& files, Path folder) : files_(files), folder_(std::move(folder)) {}
    FolderChange(const FolderChange&) = delete;
    FolderChange& operator=(const FolderChange&) = delete;

    /// Undoes what was applied, unless `finish` came after it.
    ~FolderChange();

    /// Removes the drafts that a killed run has left.
    void clean_up();

    /// Stores the bytes in a draft. Thread-safe.
    void write(const std::string& path, const ByteSource& bytes);

    /// The same, for a file that must be in place before any other is changed.
    void write_first(const std::string& path, const ByteSource& bytes);

    void remove(const std::string& path) { removals_.push_back(path); }
    int removal_count() const { return count_of(removals_); }

    /// Writes a copy of the file at its `unused_copy_path`, and returns the note that says so.
    Diagnostic keep_copy(const std::string& path);

    /// Carries out what was asked since the last call. Throws an `Error` if one fails.
    void apply();
    void finish();

private:
    /// A file that was changed, and where its old content waits; empty if it had none.
    struct Applied {
        Path target;
        Path old;
    };

    using Drafts = std::map<std::string, Path>;  ///< where the bytes for each path wait

    void add_draft(Drafts& drafts, const std::string& path, const ByteSource& bytes);
    void move_into_place(const Drafts& drafts);

    /// A new name in a staging folder on the disk of `target`, since a rename cannot cross disks.
    Path staging_path(const Path& target);

    FileSystem& files_;
    Path folder_;
    std::mutex mutex_;
    std::map<Path, Path> staging_for_folder_;
    std::map<std::uint64_t, Path> staging_for_disk_;
    int staged_count_ = 0;
    Drafts first_drafts_;
    Drafts drafts_;
    std::vector<std::string> removals_;
    std::vector<std::string> removed_;
    std::vector<Applied> applied_;
    std::vector<Path> created_folders_;  ///< deepest first
};

/// Where the file at `path` below `folder` is kept before it is replaced: in .celmill-replaced, beside earlier copies.
Path unused_copy_path(const FileSystem& files, const Path& folder, const Path& path);

/// The note that `path` was moved to `copy`.
Diagnostic replaced_note(const Path& path, const Path& copy);

}  // namespace celmill

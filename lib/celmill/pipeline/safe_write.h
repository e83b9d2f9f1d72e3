#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/file_system.h"
#include "celmill/base/inputs.h"

/// Writing files without losing anyone's work. An input or source code in the way is an error. Any other file that is
/// not celmill's own is first backed up, with a note.
namespace celmill {

/// Changes to the files below a folder, which are made all together or not at all. Paths are relative to the folder,
/// which the caller holds against other runs.
class FolderChange {
public:
    /// Borrows `files`. Removes the drafts that a killed run has left.
    FolderChange(FileSystem& files, Path folder);
    FolderChange(const FolderChange&) = delete;
    FolderChange& operator=(const FolderChange&) = delete;

    /// Undoes what was applied, unless `finish` came after it.
    ~FolderChange();

    /// Stores the bytes in a draft. Thread-safe.
    void write(const std::string& path, const ByteSource& bytes);

    /// The same, for a file that must be in place before any other is changed.
    void write_first(const std::string& path, const ByteSource& bytes);

    void remove(const std::string& path) { removals_.push_back(path); }

    /// Copies the file to .celmill-replaced, and returns the note that says so.
    Diagnostic back_up(const std::string& path);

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

/// Throws an `Error` if the file is someone's own source code. `output` names what would be written there.
void guard_source_code(const FileSystem& files, const Path& path, std::string_view output);

// The rest is for outputs that a flag names one by one.

/// Throws an `Error` if the file is an input, or someone's own source code.
void guard_single_file(const Inputs& inputs, const Path& path, std::string_view output);

/// Backs up the file that `bytes` are about to replace, unless `is_own` says that it is an earlier, unedited output.
Diagnostics keep_foreign_file(FileSystem& files, const Path& path, const ByteSource& bytes,
                              const std::function<bool()>& is_own);

/// These guard, sign and write a picture or a page.
Diagnostics write_preview(FileSystem& files, const Path& path, Bytes bytes, const Inputs& inputs);
Diagnostics write_preview(FileSystem& files, const Path& path, ByteSource page, const Inputs& inputs);

}  // namespace celmill

#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/config/project.h"
#include "celmill/pipeline/build_state.h"
#include "celmill/pipeline/safe_write.h"

namespace celmill {

enum class Access : std::uint8_t { read_only, write };

/// The output folder, locked against other runs. Nothing in it changes before `commit`.
class OutFolder {
public:
    /// Borrows `project`. `section` names the part of the manifest that this run owns. Throws an `Error` if the folder
    /// cannot be made, or is an art folder.
    OutFolder(const Project& project, std::string_view section, Access access);
    OutFolder(const OutFolder&) = delete;
    OutFolder& operator=(const OutFolder&) = delete;
    ~OutFolder();

    bool is_read_only() const { return !change_; }

    /// Hands over the last build's cache.
    BuildCache take_cache() { return ownership_.take_cache(); }

    /// Keeps the outputs out of the listing of the art.
    void hide_from(Inputs& inputs) const;

    /// From now on, no output may replace or remove one of these.
    void protect(const Inputs& inputs) { inputs_ = inputs.identities(); }

    /// Whether all the entry's files are still as a build left them. Renews the stamps of those that were touched.
    bool holds_outputs_of(CacheEntry& entry) const;

    /// Makes this a partial build, which keeps the earlier outputs that `is_kept` picks.
    void keep_outputs(const std::function<bool(const OwnedFiles&)>& is_kept);

    /// Takes a file for the folder. Throws an `Error` if someone else's is in its way. Thread-safe.
    Output add(const std::string& path, const ByteSource& bytes);

    /// Moves the files into place, removes those that are no longer made, and writes the manifest; or throws an
    /// `Error`, and changes nothing. Returns notes on the files that were in the way or were left.
    Diagnostics commit(BuildCache made);

    /// What `commit` would change.
    Diagnostics staleness(std::span<const CacheEntry> entries) const;

    int written() const { return count_of(changed_); }
    int removed() const { return removed_; }

private:
    /// The files of earlier builds that this one does not make.
    struct Leftovers;

    FolderLock take_lock(Access access);
    Manifest read_manifest();
    bool is_input(const Stamp& stamp) const;
    bool is_among_art(const Path& path) const;
    bool needs_backup(const std::string& path, const Stamp& stamp) const;
    Leftovers find_leftovers(std::span<const CacheEntry> entries) const;
    void note_unread_art(std::span<const CacheEntry> entries, Diagnostics& notes) const;
    std::vector<OwnedFiles> owned_after(std::span<const CacheEntry> entries) const;
    void write_manifest(const Bytes& bytes);
    Path full(std::string_view path) const { return below(path_, path); }

    const Project& project_;
    FileSystem& files_;
    Path path_;
    bool is_slice_;
    std::vector<Path> art_folders_;  ///< canonical
    std::vector<Path> created_;      ///< the folders that this run made
    FolderLock lock_;
    FileStatus last_manifest_;
    std::uint64_t manifest_digest_ = 0;
    Ownership ownership_;
    std::optional<FolderChange> change_;
    std::vector<FileIdentity> inputs_;

    std::mutex mutex_;
    std::optional<std::vector<OwnedFiles>> kept_;  ///< by a partial build
    std::vector<std::string> changed_;
    std::vector<std::string> to_back_up_;  ///< a subset of `changed_`
    int removed_ = 0;
};

}  // namespace celmill

#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "celmill/config/project.h"
#include "celmill/pipeline/folder_change.h"
#include "celmill/pipeline/orphans.h"
#include "celmill/pipeline/ownership.h"

namespace celmill {

enum class Purpose : std::uint8_t {
    build,
    verify,  ///< changes nothing
    slice,   ///< replaces the frames of the sprites that it slices, and keeps those of others
};

/// The output folder, held against other runs. Nothing in it changes before `commit`.
class OutFolder {
public:
    /// Borrows `project`. Throws an `Error` if the folder cannot be made, or is an art folder.
    OutFolder(const Project& project, Purpose purpose);
    OutFolder(const OutFolder&) = delete;
    OutFolder& operator=(const OutFolder&) = delete;
    ~OutFolder();

    /// Keeps the outputs out of the listing of the art.
    void hide_from(Inputs& inputs) const;

    /// From now on, no output may replace or remove one of these.
    void protect(const Inputs& inputs) { inputs_ = inputs.identities(); }

    /// Hands over the last build's record for `key`, if all its files are still as it left them. Thread-safe.
    std::optional<Record> reuse(std::uint64_t key);

    std::vector<Observation> take_observations() { return std::move(last_observations_); }
    bool has_records_of(std::string_view format) const;

    /// For a build of a part: leaves the work that `records` do not redo as it is, and returns its records.
    std::vector<Record> keep_the_rest(std::span<const Record> records);

    /// Takes a file for the folder. Throws an `Error` if someone else's is in its way. Thread-safe.
    Output add(const std::string& path, const ByteSource& bytes);

    /// Moves the files into place, removes those that are no longer made, and writes the manifest; or throws an
    /// `Error`, and changes nothing. Returns notes on the files that were in the way or were left.
    Diagnostics commit(BuildCache made);

    /// What `commit` would change.
    Diagnostics staleness(std::span<const Record> records) const;

    int written() const { return count_of(changed_); }
    int removed() const { return removed_; }

private:
    /// The files of earlier builds that this one does not make.
    struct Leftovers {
        std::vector<Output> stale;  ///< to be removed
        std::vector<Orphan> orphans;
        Diagnostics notes;  ///< on those that stay
    };

    void take_lock();
    void open_manifest();
    bool is_input(const Stamp& stamp) const;
    bool is_among_art(const Path& path) const;
    bool may_be_someones_work(const std::string& path, const Stamp& stamp) const;
    Leftovers find_leftovers(std::span<const Record> records) const;
    void note_unread_art(std::span<const Record> records, Diagnostics& notes) const;
    std::vector<OwnedFiles> owned_after(std::span<const Record> records) const;
    void write_manifest(const Bytes& bytes);
    Path full(std::string_view path) const { return below(path_, path); }

    const Project& project_;
    FileSystem& files_;
    Path path_;
    Purpose purpose_;
    std::vector<Path> art_folders_;  ///< canonical
    std::vector<Path> created_;
    FolderLock lock_;
    std::optional<FolderChange> change_;
    Ownership ownership_;
    FileStatus last_manifest_;
    std::uint64_t manifest_digest_ = 0;
    std::vector<FileIdentity> inputs_;

    std::mutex mutex_;
    std::unordered_map<std::uint64_t, Record> last_records_;
    std::vector<Observation> last_observations_;
    std::optional<std::vector<OwnedFiles>> kept_;  ///< by a build of a part
    std::vector<std::string> changed_;
    std::vector<std::string> in_the_way_;  ///< those of `changed_` that are copied away first
    int removed_ = 0;
};

}  // namespace celmill

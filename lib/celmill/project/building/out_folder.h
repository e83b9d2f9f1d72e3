#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "celmill/base/inputs.h"
#include "celmill/project/building/manifest.h"

namespace celmill {

enum class Purpose : std::uint8_t {
    build,
    verify,  ///< changes nothing
    slice,   ///< only adds files, and keeps no manifest
};

/// The output folder, held against other runs. Nothing in it changes before `commit`.
class OutFolder {
public:
    /// Throws an `Error` if the folder cannot be made, or is one of `roots`.
    OutFolder(FileSystem& files, Path path, Purpose purpose, std::span<const Path> roots);
    OutFolder(const OutFolder&) = delete;
    OutFolder& operator=(const OutFolder&) = delete;
    ~OutFolder();

    /// Hands over the last build's record for `key`, if all its files are still as it left them. Thread-safe.
    std::optional<Record> reuse(std::uint64_t key);

    std::vector<Observation> take_observations() { return std::move(last_observations_); }
    bool has_records_of(std::string_view format) const;

    /// The last build's records for other work than that of `records`, which a build of a part leaves as it is.
    std::vector<Record> records_not_replaced_by(std::span<const Record> records);

    /// From now on, no output may replace or remove one of these.
    void protect(const Inputs& inputs) { inputs_ = inputs.identities(); }

    /// Takes a file for the folder. Throws an `Error` if it would replace art. Thread-safe.
    Output add(const std::string& path, ByteView bytes);

    /// Moves the files into place, removes those that are no longer made, and writes the manifest.
    void commit(std::vector<Record> records, std::vector<Observation> observations);

    /// What `commit` would change.
    Diagnostics staleness(std::span<const Record> records) const;

    int written() const { return count_of(staged_); }
    int removed() const { return removed_; }

private:
    void take_lock();
    void read_manifest();
    bool is_input(const Stamp& stamp) const;
    std::vector<Output> stale_outputs(std::span<const Record> records) const;
    void remove_output(const Output& output);
    void write_manifest(const Manifest& manifest);
    Path stage(ByteView bytes, const Path& target);
    Path full(std::string_view path) const;

    FileSystem& files_;
    Path path_;
    Purpose purpose_;
    std::vector<Path> created_;
    FolderLock lock_;

    std::vector<FileIdentity> inputs_;
    bool among_art_ = false;
    bool keeps_manifest_ = false;
    bool manifest_is_damaged_ = false;

    std::mutex mutex_;
    std::unordered_map<std::uint64_t, Record> last_records_;
    std::unordered_multimap<std::string, Output> last_outputs_;
    std::vector<Observation> last_observations_;
    std::uint64_t last_manifest_digest_ = 0;
    std::vector<std::pair<std::string, Path>> staged_;  ///< where each goes, and where it waits
    bool has_staging_ = false;
    std::atomic<int> drafts_ = 0;
    int removed_ = 0;
};

}  // namespace celmill

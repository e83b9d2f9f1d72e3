#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "celmill/base/file_system.h"

namespace celmill {

struct Input {
    std::string path;
    FileStatus status;        ///< when the run looked; `missing` for one that it would have read
    std::uint64_t names = 0;  ///< a digest of what was in it, if it is a folder that was listed
};

/// Every file and folder that a run reads, or would read if it appeared. The run finds its files through this, so
/// the overwrite guard, `--watch`, the depfile and the cache cannot disagree about them.
class Inputs {
public:
    /// Borrows `files`.
    explicit Inputs(const FileSystem& files) : files_(&files) {}

    /// Leaves a file or a folder that the run writes out of every listing.
    void ignore(const Path& output);

    /// The same for files that a build wrote, by their paths below its folder.
    void ignore(const Path& folder, std::span<const std::string> outputs);

    /// Makes `path` an input, whether or not it is there.
    FileStatus look_at(const Path& path);

    /// Makes the folder an input, and gives its items by name. Those that are read must then be added.
    /// `list_all` gives them as the file system does, and may have done so ahead, but not before `status` was taken.
    std::vector<FolderItem> list(const Path& folder, const FileStatus& status,
                                 const std::function<std::vector<FolderItem>()>& list_all);
    void add(std::string path, const FileStatus& status) { all_.push_back({std::move(path), status}); }

    const FileSystem& files() const { return *files_; }
    std::span<const Input> all() const { return all_; }

    /// The identity of each file, sorted.
    std::vector<FileIdentity> identities() const;

    /// Throws an `Error` if `path` leads to one of the files. `output` names what would be written there.
    void guard(const Path& path, std::string_view output) const;

    /// A digest of the inputs as the run saw them, and of the same paths as they are now. They differ once any has
    /// changed.
    std::uint64_t digest_then() const;
    std::uint64_t digest_now() const;

    /// Whether one of `all` is no longer as the run saw it.
    bool has_changed(const Input& input) const;

private:
    std::vector<FolderItem> without_ignored(const Path& folder, std::vector<FolderItem> items) const;
    std::uint64_t digest_now(const Input& input, std::uint64_t seed) const;

    const FileSystem* files_;
    std::vector<Input> all_;
    std::map<Path, std::set<std::string>> ignored_;  ///< names, by their canonical folder
};

/// Throws the `Error` for an input that `output` would replace.
[[noreturn]] void fail_overwrites_input(const Path& path, std::string_view output);

/// Reports that an input may have changed. Listens to the system, and polls at 1% CPU for what that misses.
class InputWatch {
public:
    using Clock = std::chrono::steady_clock;

    /// Borrows `inputs`. Make a new watch once they have changed.
    explicit InputWatch(const Inputs& inputs) : inputs_(&inputs) {}

    /// Whether an input may have changed since the last call, or before the first.
    bool may_have_changed(Clock::time_point now = Clock::now());

private:
    bool poll_some(Clock::time_point now);

    const Inputs* inputs_;
    ChangeSignal signal_;
    Clock::time_point last_poll_;
    Clock::duration time_left_{};  ///< for polling; negative after a slow poll
    std::size_t next_ = 0;
};

}  // namespace celmill

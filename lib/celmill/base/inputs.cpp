#include "celmill/base/inputs.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/archive.h"
#include "celmill/base/diagnostic.h"

namespace celmill {
namespace {

/// Hidden files come and go as editors save, and are never art.
std::uint64_t digest_of_names(std::span<const FolderItem> items) {
    std::uint64_t sum = 0;
    for (const FolderItem& item : items) {
        if (!item.name.starts_with('.')) sum = digest(item.name, sum);
    }
    return sum | 1;
}

/// A folder's stamp also changes with files that are no inputs, so its names stand for it.
std::uint64_t digest_of_input(const FileStatus& status, std::uint64_t names, std::uint64_t seed) {
    return digest_of(seed, status.kind, status.kind == FileKind::file ? status.stamp : Stamp{}, names);
}

/// Up to this many inputs, polling them all is cheaper than setting up a watch.
constexpr std::size_t most_inputs_polled = 64;

std::vector<std::string> folders_of(const Inputs& inputs) {
    std::set<std::string_view> folders;
    for (const Input& input : inputs.all()) {
        const std::string_view path = input.path;
        const std::size_t slash = path.rfind('/');
        if (input.status.kind == FileKind::folder) {
            folders.insert(path);
        } else {
            folders.insert(slash == std::string_view::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1)));
        }
    }
    return {folders.begin(), folders.end()};
}

}  // namespace

void Inputs::ignore(const Path& output) {
    if (output.empty()) return;
    const Path place = files_->canonical(output);
    ignored_[place.parent_path()].insert(place.filename().string());
}

void Inputs::ignore(const Path& folder, std::span<const std::string> outputs) {
    const Path place = files_->canonical(folder);
    for (const std::string& output : outputs) {
        const Path path = place / output;
        ignored_[path.parent_path()].insert(path.filename().string());
    }
}

FileStatus Inputs::look_at(const Path& path) {
    return all_.emplace_back(Input{path.generic_string(), files_->status(path)}).status;
}

std::vector<FolderItem> Inputs::without_ignored(const Path& folder, std::vector<FolderItem> items) const {
    const auto names_in = [this](const Path& place) {
        const auto found = ignored_.find(place);
        return found == ignored_.end() ? nullptr : &found->second;
    };
    const std::set<std::string>* here = ignored_.empty() ? nullptr : names_in(files_->canonical(folder));
    std::erase_if(items, [&](const FolderItem& item) {
        if (here != nullptr && here->contains(item.name)) return true;
        if (!item.is_link) return false;
        const Path target = files_->canonical(folder / item.name);
        const std::set<std::string>* there = names_in(target.parent_path());
        return there != nullptr && there->contains(target.filename().string());
    });
    if (!std::ranges::is_sorted(items, {}, &FolderItem::name)) std::ranges::sort(items, {}, &FolderItem::name);
    return items;
}

std::vector<FolderItem> Inputs::list(const Path& folder, const FileStatus& status,
                                     const std::function<std::vector<FolderItem>()>& list_all) {
    all_.push_back({folder.generic_string(), status});
    std::vector<FolderItem> items = without_ignored(folder, list_all());
    all_.back().names = digest_of_names(items);
    return items;
}

std::vector<FileIdentity> Inputs::identities() const {
    std::vector<FileIdentity> identities;
    for (const Input& input : all_) {
        if (input.status.kind == FileKind::file) identities.push_back(input.status.stamp.identity());
    }
    std::ranges::sort(identities);
    return identities;
}

void Inputs::guard(const Path& path, std::string_view output) const {
    const FileStatus target = files_->status(path);
    if (target.kind == FileKind::file && std::ranges::binary_search(identities(), target.stamp.identity()))
        fail_overwrites_input(path, output);
}

std::uint64_t Inputs::digest_then() const {
    std::uint64_t sum = 0;
    for (const Input& input : all_) sum = digest_of_input(input.status, input.names, sum);
    return sum;
}

std::uint64_t Inputs::digest_now() const {
    std::uint64_t sum = 0;
    for (const Input& input : all_) sum = digest_now(input, sum);
    return sum;
}

std::uint64_t Inputs::digest_now(const Input& input, std::uint64_t seed) const {
    const Path path = input.path;
    const FileStatus status = files_->status(path);
    std::uint64_t names = input.names;
    const bool may_differ = status.kind == FileKind::folder && status != input.status;
    if (may_differ && !succeeds([&] { names = digest_of_names(without_ignored(path, files_->list(path))); })) names = 0;
    return digest_of_input(status, names, seed);
}

bool Inputs::has_changed(const Input& input) const {
    return digest_now(input, 0) != digest_of_input(input.status, input.names, 0);
}

void fail_overwrites_input(const Path& path, std::string_view output) {
    fail_at(path.generic_string(), Rule::overwrites_art,
            fmt::format("it is an input, and {} would overwrite it", output), "choose another place for the output");
}

bool InputWatch::may_have_changed(Clock::time_point now) {
    if (inputs_->all().size() <= most_inputs_polled) return true;
    if (signal_) return signal_() || poll_some(now);
    signal_ = inputs_->files().watch(folders_of(*inputs_));
    last_poll_ = now;
    return true;
}

bool InputWatch::poll_some(Clock::time_point now) {
    constexpr int share_of_time = 100;
    constexpr Clock::duration longest_poll = std::chrono::milliseconds(20);
    time_left_ = std::min(time_left_ + (now - std::exchange(last_poll_, now)) / share_of_time, longest_poll);
    const std::span<const Input> all = inputs_->all();
    const Clock::time_point end = Clock::now() + time_left_;
    bool has_changed = false;
    for (std::size_t polled = 0; polled < all.size() && !has_changed && Clock::now() < end; ++polled)
        has_changed = inputs_->has_changed(all[next_++ % all.size()]);
    time_left_ = end - Clock::now();
    return has_changed;
}

}  // namespace celmill

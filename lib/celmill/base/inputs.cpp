#include "celmill/base/inputs.h"

#include <algorithm>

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

}  // namespace celmill

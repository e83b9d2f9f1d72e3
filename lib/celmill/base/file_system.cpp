#include "celmill/base/file_system.h"

#include <algorithm>
#include <utility>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

[[noreturn]] void fail_missing(const Path& path) {
    fail_at(path.generic_string(), Rule::unreadable, "cannot read it: it is not there", "check the path");
}

}  // namespace

std::string extension_of(const Path& path) {
    const std::string ending = path.extension().string();
    const bool is_extension =
        ending.size() > 1 && is_letter(ending[1]) &&
        std::all_of(ending.begin() + 1, ending.end(), [](char c) { return is_letter(c) || is_digit(c); });
    return is_extension ? fold_case(ending.substr(1)) : "";
}

std::string stem_of(const Path& path) {
    return (extension_of(path).empty() ? path.filename() : path.stem()).string();
}

Path normal_path(const Path& path) {
    const Path normal = path.lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

Path stated_path(std::string_view text) {
    return replace_all(text, "\\", "/");
}

Path stated_local_path(std::string_view text) {
    const std::size_t slashes = std::min(text.find_first_not_of("/\\"), text.size());
    return stated_path(text.substr(slashes > 0 ? slashes - 1 : 0));
}

bool is_within(const Path& path, const Path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool stays_inside(const Path& path) {
    const auto goes_down = [](const Path& part) { return !part.empty() && part != "." && part != ".."; };
    return !path.empty() && !path.has_root_path() && path.string().find('\0') == std::string::npos &&
           std::all_of(path.begin(), path.end(), goes_down);
}

void fail_changed(const Path& path) {
    fail_at(path.generic_string(), Rule::bad_image, "the file changed while it was being read", "run celmill again");
}

FileStatus MemoryFileSystem::status(const Path& path) const {
    const std::scoped_lock lock(mutex_);
    const auto node = nodes_.find(canonical(path));
    return path.empty() || node == nodes_.end() ? FileStatus{} : node->second.status;
}

std::vector<FolderItem> MemoryFileSystem::list(const Path& folder) const {
    const std::scoped_lock lock(mutex_);
    const Path place = canonical(folder);
    if (!nodes_.contains(place)) fail_missing(folder);
    std::vector<FolderItem> items;
    for (auto node = nodes_.upper_bound(place); node != nodes_.end() && is_within(node->first, place); ++node) {
        if (node->first.parent_path() == place) items.push_back({node->first.filename().string(), node->second.status});
    }
    return items;
}

ChangeSignal MemoryFileSystem::watch(std::span<const std::string> /*folders*/) const {
    const std::scoped_lock lock(mutex_);
    return [this, seen = changes_]() mutable {
        const std::scoped_lock later(mutex_);
        return std::exchange(seen, changes_) != changes_;
    };
}

Bytes MemoryFileSystem::read_start(const Path& path, std::int64_t most) const {
    const std::scoped_lock lock(mutex_);
    const auto node = nodes_.find(canonical(path));
    if (node == nodes_.end()) fail_missing(path);
    return node->second.bytes.substr(0, std::min(most, node->second.status.stamp.size));
}

Bytes MemoryFileSystem::read_range(const Path& path, const Stamp& stamp, FileRange range) const {
    const std::scoped_lock lock(mutex_);
    const auto node = nodes_.find(canonical(path));
    if (node == nodes_.end()) fail_missing(path);
    if (node->second.status.stamp != stamp || range.offset + range.size > stamp.size) fail_changed(path);
    return node->second.bytes.substr(range.offset, range.size);
}

Path MemoryFileSystem::canonical(const Path& path) const {
    return normal_path("/" / path);
}

MemoryFileSystem::Node& MemoryFileSystem::node_of(const Path& path, FileKind kind) {
    const Path place = canonical(path);
    const auto parent = nodes_.find(place.parent_path());
    const auto known = nodes_.find(place);
    if (parent == nodes_.end() || parent->second.status.kind != FileKind::folder ||
        (known != nodes_.end() && known->second.status.kind != kind)) {
        fail_at(path.generic_string(), Rule::unwritable, "cannot write it: its folder is missing, or it is in the way",
                "choose another with -o");
    }
    if (known == nodes_.end()) parent->second.status.stamp.modified_ns = ++changes_;
    Node& node =
        nodes_.try_emplace(place, Node{{kind, {.inode = static_cast<std::uint64_t>(++changes_)}}}).first->second;
    node.status.stamp.modified_ns = node.status.stamp.changed_ns = ++changes_;
    return node;
}

void MemoryFileSystem::write(const Path& path, ByteView bytes) {
    const std::scoped_lock lock(mutex_);
    Node& node = node_of(path, FileKind::file);
    node.bytes = bytes;
    node.status.stamp.size = std::ssize(bytes);
}

void MemoryFileSystem::append(const Path& path, ByteView bytes) {
    const std::scoped_lock lock(mutex_);
    Node& node = node_of(path, FileKind::file);
    node.bytes += bytes;
    node.status.stamp.size = std::ssize(node.bytes);
}

void MemoryFileSystem::prepare_folder(const Path& folder) {
    const std::scoped_lock lock(mutex_);
    node_of(folder, FileKind::folder);
}

void MemoryFileSystem::rename(const Path& from, const Path& to) {
    const std::scoped_lock lock(mutex_);
    if (!nodes_.contains(canonical(from))) fail_missing(from);
    Node& target = node_of(to, FileKind::file);
    if (canonical(from) != canonical(to)) target = std::move(nodes_.extract(canonical(from)).mapped());
}

void MemoryFileSystem::duplicate(const Path& from, const Path& to) {
    write(to, read(from));
}

bool MemoryFileSystem::remove(const Path& path) {
    const std::scoped_lock lock(mutex_);
    const Path place = canonical(path);
    const auto next = nodes_.upper_bound(place);
    const bool holds_files = next != nodes_.end() && is_within(next->first, place);
    if (holds_files || !place.has_filename() || nodes_.erase(place) == 0) return false;
    nodes_.at(place.parent_path()).status.stamp.modified_ns = ++changes_;
    return true;
}

void MemoryFileSystem::touch(const Path& path, const Stamp* like) {
    const std::scoped_lock lock(mutex_);
    Node& node = node_of(path, FileKind::file);
    if (like != nullptr) node.status.stamp.modified_ns = like->modified_ns;
}

FolderLock MemoryFileSystem::lock(const Path& folder) {
    // No other run can see these files.
    return exists(folder) ? std::make_shared<bool>() : nullptr;
}

}  // namespace celmill

#include "celmill/base/files.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/glob.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

void replace_with_draft(FileSystem& files, const Path& path, const std::function<void(const Path& draft)>& write) {
    if (files.status(path).kind == FileKind::other) {
        fail_at(path.generic_string(), Rule::unwritable, "it is a device or a pipe, not a file",
                "name an ordinary file");
    }
    create_folders(files, path.parent_path());
    const Path draft = path.parent_path() / fmt::format(".celmill-{:016x}", digest(path.filename().string()));
    files.remove(draft);
    try {
        write(draft);
        files.rename(draft, path);
    } catch (const Error&) {
        files.remove(draft);
        throw;
    }
}

bool has_wildcard(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

/// Brackets and braces are common in the names of art, and mean nothing to Windows' shells.
std::string without_glob_syntax(std::string_view name) {
    std::string plain = fold_case(name);
    std::ranges::replace(plain, '[', '\1');
    std::ranges::replace(plain, '{', '\2');
    return plain;
}

void add_matches(const FileSystem& files, const Path& folder, const std::string& pattern, std::vector<Path>& found) {
    std::vector<FolderItem> items;
    succeeds([&] { items = files.list(folder.has_relative_path() ? folder : folder / "."); });
    for (const FolderItem& item : items) {
        if (!item.name.starts_with('.') && glob_matches(without_glob_syntax(pattern), without_glob_syntax(item.name)))
            found.push_back(folder / item.name);
    }
}

}  // namespace

Bytes read_text_bytes(const FileSystem& files, const Path& path) {
    if (files.status(path).stamp.size > limits::text_bytes) {
        fail_at(path.generic_string(), Rule::limit,
                fmt::format("the file is over the limit of {} MiB for a text input", limits::text_bytes >> 20),
                "split it, or leave it out with --exclude");
    }
    return files.read(path);
}

std::string read_text(const FileSystem& files, const Path& path) {
    return decode_text(read_text_bytes(files, path));
}

ByteSource source_of(const FileSystem& files, const Path& path, std::int64_t most) {
    return [&files, path, most](const ByteSink& sink) {
        constexpr auto piece = static_cast<std::int64_t>(piece_bytes);
        const Stamp stamp = files.status(path).stamp;
        const std::int64_t size = std::min(stamp.size, most);
        if (size <= piece) return sink(files.read_start(path, most));
        for (std::int64_t at = 0; at < size; at += piece)
            sink(files.read_range(path, stamp, {at, std::min(piece, size - at)}));
    };
}

void write_draft(FileSystem& files, const Path& draft, const ByteSource& bytes, const Path& target) {
    bool is_started = false;
    const auto add = [&](ByteView piece) {
        blaming(target,
                [&] { std::exchange(is_started, true) ? files.append(draft, piece) : files.write(draft, piece); });
    };
    try {
        bytes(add);
        if (!is_started) add({});
    } catch (...) {
        files.remove(draft);
        throw;
    }
}

void replace_file(FileSystem& files, const Path& path, ByteView bytes) {
    replace_file(files, path, source_of(bytes));
}

void replace_file(FileSystem& files, const Path& path, const ByteSource& bytes) {
    replace_with_draft(files, path, [&](const Path& draft) { write_draft(files, draft, bytes, path); });
}

void save_file(FileSystem& files, const Path& path, ByteView bytes) {
    const Path place = files.is_file(path) ? files.canonical(path) : path;
    const FolderLock lock = lock_folder_of(files, place);
    blaming(path, [&] {
        replace_with_draft(files, place, [&](const Path& draft) { files.write_synced(draft, bytes, place); });
    });
    files.sync_folder(files.canonical(place.parent_path()));
}

FolderLock lock_folder_of(FileSystem& files, const Path& path) {
    create_folders(files, path.parent_path());
    return files.lock(path.has_parent_path() ? path.parent_path() : ".");
}

std::vector<Path> create_folders(FileSystem& files, const Path& folder) {
    std::vector<Path> created;
    for (Path missing = folder; missing.has_relative_path() && !files.exists(missing); missing = missing.parent_path())
        created.push_back(missing);
    for (const Path& each : std::views::reverse(created)) files.prepare_folder(each);
    if (created.empty() && !folder.empty()) files.prepare_folder(folder);
    return created;
}

void remove_tree(FileSystem& files, const Path& folder) {
    if (files.remove(folder) || files.status(folder).kind != FileKind::folder) return;
    for (const FolderItem& item : files.list(folder)) {
        item.is_link ? static_cast<void>(files.remove(folder / item.name)) : remove_tree(files, folder / item.name);
    }
    files.remove(folder);
}

bool remove_if_empty(FileSystem& files, const Path& folder) {
    const bool is_link = files.canonical(folder) != files.canonical(folder.parent_path()) / folder.filename();
    return !is_link && files.remove(folder);
}

Path relative_path(const FileSystem& files, const Path& path, const Path& folder) {
    const Path place = files.canonical(path);
    const Path relative = place.lexically_relative(files.canonical(folder));
    return relative.empty() ? place : relative;
}

FileBytes::FileBytes(const FileSystem& files, Path path)
    : files_(&files), path_(std::move(path)), stamp_(files.status(path_).stamp) {}

Bytes FileBytes::whole() && {
    return files_ != nullptr ? files_->read_range(path_, stamp_, {0, size()}) : std::move(held_);
}

FileRange FileReader::skip(std::int64_t count) {
    if (count > left()) fail_damaged("the file is truncated: it ends in the middle of its data");
    return {std::exchange(position_, position_ + count), count};
}

ByteView FileReader::take(std::int64_t count) {
    constexpr std::int64_t least_read = 32 << 10;
    const std::int64_t offset = skip(count).offset;
    if (offset < window_offset_ || position_ > window_offset_ + std::ssize(window_)) {
        const FileRange range{offset, std::clamp(least_read, count, file_.size() - offset)};
        buffer_ = file_.files_->read_range(file_.path_, file_.stamp_, range);
        window_ = buffer_;
        window_offset_ = offset;
    }
    return window_.substr(offset - window_offset_, count);
}

ByteView FileReader::take(FileRange range) {
    go_to(range.offset);
    return take(range.size);
}

std::vector<std::string> expand_wildcards(const FileSystem& files, const std::string& argument) {
    const Path whole = argument;
    if (!has_wildcard(whole.string()) || files.exists(whole)) return {argument};
    std::vector<Path> found{Path()};
    for (const Path& part : whole) {
        for (const Path& folder : std::exchange(found, {})) {
            if (has_wildcard(part.string())) {
                add_matches(files, folder, part.string(), found);
            } else if (files.exists(folder / part)) {
                found.push_back(folder / part);
            }
        }
    }
    std::vector<std::string> paths;
    for (const Path& path : found) paths.push_back(path.generic_string());
    std::ranges::sort(paths);
    return paths.empty() ? std::vector{argument} : paths;
}

}  // namespace celmill

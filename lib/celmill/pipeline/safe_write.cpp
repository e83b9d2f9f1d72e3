#include "celmill/pipeline/safe_write.h"

#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/pipeline/file_signatures.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

constexpr std::string_view staging_name = ".celmill-staging";

Path backup_path(const FileSystem& files, const Path& folder, const Path& path) {
    // Later copies go in numbered folders, so that each keeps its name.
    const Path copies = below(folder, ".celmill-replaced");
    Path copy = copies / path;
    for (int number = 2; files.exists(copy); ++number) copy = copies / fmt::format("~{}", number) / path;
    return copy;
}

Diagnostic replaced_note(const Path& path, const Path& copy) {
    return {.severity = Severity::note,
            .rule = Rule::replaced,
            .file = path.generic_string(),
            .message = fmt::format("it may hold someone's work, so it was first moved to {}", copy.generic_string()),
            .hint = "delete that copy if it is only an old output"};
}

Diagnostics write_signed(FileSystem& files, const Path& path, const ByteSource& bytes, const Inputs& inputs) {
    guard_single_file(inputs, path, "the preview");
    const FolderLock lock = lock_folder_of(files, path);
    Diagnostics notes = keep_foreign_file(files, path, bytes, [&] { return is_signed_and_unedited(files, path); });
    replace_file(files, path, bytes);
    return notes;
}

}  // namespace

FolderChange::FolderChange(FileSystem& files, Path folder) : files_(files), folder_(std::move(folder)) {
    remove_tree(files_, below(folder_, staging_name));
}

FolderChange::~FolderChange() {
    for (const Applied& each : std::views::reverse(applied_)) {
        succeeds([&] {
            each.old.empty() ? static_cast<void>(files_.remove(each.target)) : files_.rename(each.old, each.target);
        });
    }
    for (const auto& staging : staging_for_disk_) succeeds([&] { remove_tree(files_, staging.second); });
    // Only those that are empty go.
    for (const Path& folder : created_folders_) files_.remove(folder);
}

Path FolderChange::staging_path(const Path& target) {
    const std::scoped_lock lock(mutex_);
    const Path target_folder = target.has_parent_path() ? target.parent_path() : ".";
    auto known = staging_for_folder_.find(target_folder);
    if (known == staging_for_folder_.end()) {
        Path place = target_folder;
        while (files_.status(place).kind != FileKind::folder && place != folder_ && place != ".")
            place = place.has_parent_path() ? place.parent_path() : ".";
        const std::uint64_t disk = files_.status(place).stamp.device;
        if (!staging_for_disk_.contains(disk)) {
            const Path staging = below(disk == files_.status(folder_).stamp.device ? folder_ : place, staging_name);
            // A run that was killed may have left it.
            remove_tree(files_, staging);
            create_folders(files_, staging);
            staging_for_disk_[disk] = staging;
        }
        known = staging_for_folder_.emplace(target_folder, staging_for_disk_[disk]).first;
    }
    return known->second / std::to_string(staged_count_++);
}

void FolderChange::write(const std::string& path, const ByteSource& bytes) {
    add_draft(drafts_, path, bytes);
}

void FolderChange::write_first(const std::string& path, const ByteSource& bytes) {
    add_draft(first_drafts_, path, bytes);
}

void FolderChange::add_draft(Drafts& drafts, const std::string& path, const ByteSource& bytes) {
    const Path target = below(folder_, path);
    Path draft = staging_path(target);
    write_draft(files_, draft, bytes, target);
    const std::scoped_lock lock(mutex_);
    drafts[path] = std::move(draft);
}

Diagnostic FolderChange::back_up(const std::string& path) {
    const Path original = below(folder_, path);
    const Path copy = backup_path(files_, folder_, path);
    // A duplicate keeps the file's permissions.
    const Path draft = staging_path(copy);
    files_.duplicate(files_.canonical(original), draft);
    first_drafts_[copy.lexically_relative(folder_).generic_string()] = draft;
    return replaced_note(original, copy);
}

void FolderChange::apply() {
    move_into_place(std::exchange(first_drafts_, {}));
    for (std::string& path : std::exchange(removals_, {})) {
        const Path target = below(folder_, path);
        const Path old = staging_path(target);
        try {
            files_.rename(target, old);
        } catch (const Error&) {
            fail_at(target.generic_string(), Rule::unwritable, "it is no longer made, and cannot be removed",
                    "check its permissions and those of its folder, or delete it");
        }
        applied_.push_back({target, old});
        removed_.push_back(std::move(path));
    }
    move_into_place(std::exchange(drafts_, {}));
}

void FolderChange::move_into_place(const Drafts& drafts) {
    std::set<std::string_view> folders;
    for (const auto& [path, draft] : drafts) folders.insert(folder_of(path));
    for (const std::string_view folder : folders) {
        const std::vector<Path> made = create_folders(files_, folder.empty() ? folder_ : below(folder_, folder));
        created_folders_.insert(created_folders_.begin(), made.begin(), made.end());
    }
    for (const auto& [path, draft] : drafts) {
        const Path target = below(folder_, path);
        const Path old = files_.is_file(target) ? staging_path(target) : Path();
        if (!old.empty()) files_.duplicate(target, old);
        files_.rename(draft, target);
        applied_.push_back({target, old});
    }
}

void FolderChange::finish() {
    applied_.clear();
    created_folders_.clear();
    for (const std::string& path : removed_) {
        std::string_view folder = folder_of(path);
        while (!folder.empty() && remove_if_empty(files_, below(folder_, folder))) folder = folder_of(folder);
    }
}

void guard_source_code(const FileSystem& files, const Path& path, std::string_view output) {
    const FileStatus status = files.status(path);
    if (status.kind != FileKind::file || status.stamp.size == 0 || !is_source_code(path) ||
        has_source_mark(files, path))
        return;
    fail_at(path.generic_string(), Rule::exists,
            fmt::format("celmill did not write it, and {} would overwrite it", output),
            "move it away, or choose another place or --name");
}

void guard_single_file(const Inputs& inputs, const Path& path, std::string_view output) {
    inputs.guard(path, output);
    guard_source_code(inputs.files(), path, output);
}

Diagnostics keep_foreign_file(FileSystem& files, const Path& path, const ByteSource& bytes,
                              const std::function<bool()>& is_own) {
    const FileStatus status = files.status(path);
    Diagnostics notes;
    if (status.kind == FileKind::file && status.stamp.size > 0 && !is_own() &&
        size_and_digest(source_of(files, path)) != size_and_digest(bytes)) {
        const Path folder = path.has_parent_path() ? path.parent_path() : ".";
        const Path copy = backup_path(files, folder, path.filename());
        create_folders(files, copy.parent_path());
        files.duplicate(files.canonical(path), copy);
        notes.push_back(replaced_note(path, copy));
    }
    return notes;
}

Diagnostics write_preview(FileSystem& files, const Path& path, Bytes bytes, const Inputs& inputs) {
    return write_signed(files, path, source_of(with_signature(std::move(bytes))), inputs);
}

Diagnostics write_preview(FileSystem& files, const Path& path, ByteSource page, const Inputs& inputs) {
    return write_signed(files, path, with_signature(std::move(page)), inputs);
}

}  // namespace celmill

#include "celmill/pipeline/folder_change.h"

#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

constexpr std::string_view staging_name = ".celmill-staging";

}  // namespace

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

void FolderChange::clean_up() {
    remove_tree(files_, below(folder_, staging_name));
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

Diagnostic FolderChange::keep_copy(const std::string& path) {
    const Path original = below(folder_, path);
    const Path copy = unused_copy_path(files_, folder_, path);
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

Path unused_copy_path(const FileSystem& files, const Path& folder, const Path& path) {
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

}  // namespace celmill

#include "celmill/pipeline/out_folder.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/export/formats.h"
#include "celmill/import/importers.h"
#include "celmill/pipeline/file_signatures.h"

namespace celmill {

/// A file that looks like an output, though no manifest lists it and the build does not make it.
struct Orphan {
    std::string path;         ///< below the output folder
    bool is_certain = false;  ///< its content says that a build of this name wrote it
};

namespace {

constexpr std::string_view other_folder_hint = "choose a folder of its own with -o";

using PathSet = std::unordered_set<std::string_view>;

void add_paths(const auto& owners, PathSet& paths) {
    for (const auto& owner : owners) {
        for (const Output& output : owner.outputs) paths.insert(output.path);
    }
}

bool is_picture_name(const Path& path) {
    return names_a_picture(type_by_extension(extension_of(path)));
}

Diagnostic about_file(const Path& path, Diagnostic diagnostic) {
    diagnostic.file = path.generic_string();
    return diagnostic;
}

Diagnostic orphan_note(const Path& path) {
    return about_file(path,
                      note(Rule::stale, "it looks like an output that is no longer made", "delete it, if it is one"));
}

/// Throws an `Error` if one of them is `out`.
std::vector<Path> canonical_art(const Project& project, const Path& out) {
    std::vector<Path> folders;
    for (const Path& root : project.art()) folders.push_back(project.files().canonical(root));
    if (std::ranges::count(folders, project.files().canonical(out)) > 0) {
        fail_at(out.generic_string(), Rule::overwrites_art,
                "the output folder is the art folder, so outputs could overwrite art", std::string(other_folder_hint));
    }
    return folders;
}

/// The paths count from the output folder, so that a checkout can be moved.
std::uint64_t digest_of_art_paths(const FileSystem& files, std::span<const Path> art, const Path& out) {
    std::uint64_t sum = 0;
    for (const Path& root : art) sum = digest(relative_path(files, root, out).generic_string(), sum);
    return sum;
}

struct OwnAtlas {
    std::string build_name;
    std::vector<std::string> pages;
};

std::optional<OwnAtlas> read_own_atlas(const FileSystem& files, const Path& path) {
    std::optional<OwnAtlas> atlas;
    succeeds([&] {
        const Json root = parse_json(read_text(files, path));
        if (find_member(root, "version") == nullptr || find_member(root, "sprites") == nullptr) return;
        OwnAtlas found{find_member(root, "build") != nullptr ? string_at(root, "build") : ExportOptions().project_name};
        for (const Json& page : array_at(root, "pages")) found.pages.push_back(string_at(page, "image"));
        atlas = std::move(found);
    });
    return atlas;
}

/// The files at the top of the output folder, where people keep their own too.
void add_top_orphans(const FileSystem& files, const Path& out, std::string_view build_name,
                     const std::set<std::string>& unknown, std::vector<Orphan>& orphans) {
    for (const std::string& name : unknown) {
        if (name.ends_with(".bin") || name.ends_with(".pixels.json")) orphans.push_back({name});
        const std::optional<OwnAtlas> atlas =
            name.ends_with(".json") ? read_own_atlas(files, below(out, name)) : std::nullopt;
        if (!atlas || atlas->build_name != build_name) continue;
        orphans.push_back({name, true});
        for (const std::string& page : atlas->pages) {
            if (unknown.contains(page)) orphans.push_back({page, true});
        }
    }
}

/// Looks in the folders that `entries` write to, among the kinds of file that they write there. Leaves out the files
/// for which `is_known` holds, and the atlases of other names.
std::vector<Orphan> find_orphans(const FileSystem& files, const Path& out, std::string_view build_name,
                                 std::span<const CacheEntry> entries,
                                 const std::function<bool(const std::string& path, const Stamp&)>& is_known) {
    std::map<std::string_view, std::set<std::string_view>> extensions_by_folder;
    for (const CacheEntry& entry : entries) {
        for (const std::string_view path : std::views::transform(entry.outputs, &Output::path))
            extensions_by_folder[folder_of(path)].insert(path.substr(path.rfind('.') + 1));
    }
    std::vector<Orphan> orphans;
    for (const auto& [folder, extensions] : extensions_by_folder) {
        const Path place = folder.empty() ? out : below(out, folder);
        if (files.status(place).kind != FileKind::folder) continue;
        std::set<std::string> unknown;
        for (const FolderItem& item : files.list(place)) {
            std::string path = name_in(folder, item.name);
            if (item.status.kind == FileKind::file && !item.is_link && !item.name.starts_with('.') &&
                !is_known(path, item.status.stamp) && extensions.contains(extension_of(item.name)))
                unknown.insert(std::move(path));
        }
        if (folder.empty()) {
            add_top_orphans(files, out, build_name, unknown, orphans);
            continue;
        }
        // Source code lies in a folder of the build's name; the other formats' folders are shared by all names.
        for (const std::string& path : unknown) {
            if (!is_source_code(path) || has_source_mark(files, below(out, path)))
                orphans.push_back({path, is_source_code(path)});
        }
    }
    std::ranges::sort(orphans, {}, &Orphan::path);
    orphans.erase(std::ranges::unique(orphans, {}, &Orphan::path).begin(), orphans.end());
    return orphans;
}

}  // namespace

struct OutFolder::Leftovers {
    std::vector<std::string> stale;  ///< to be removed
    std::vector<Orphan> orphans;
    Diagnostics notes;  ///< on the files that stay
};

OutFolder::OutFolder(const Project& project, std::string_view section, Access access)
    : project_(project),
      files_(project.files()),
      path_(normal_path(project.settings().out)),
      is_slice_(section == slice_section),
      art_folders_(canonical_art(project, path_)),
      lock_(take_lock(access)),
      ownership_(read_manifest(), section, digest_of_art_paths(files_, art_folders_, path_)) {
    if (access == Access::write) change_.emplace(files_, path_);
}

OutFolder::~OutFolder() {
    change_.reset();
    // Only those that are still empty go.
    for (const Path& folder : created_) files_.remove(folder);
}

FolderLock OutFolder::take_lock(Access access) {
    if (access == Access::read_only)
        return files_.status(path_).kind == FileKind::folder ? files_.lock(path_) : FolderLock();
    // A run that failed while this one waited may have removed the folder.
    while (true) {
        created_ = create_folders(files_, path_);
        if (FolderLock lock = files_.lock(path_)) return lock;
    }
}

Manifest OutFolder::read_manifest() {
    last_manifest_ = files_.status(full(manifest_name));
    const Bytes bytes = last_manifest_.kind == FileKind::file ? files_.read(full(manifest_name)) : Bytes();
    manifest_digest_ = digest(bytes);
    return parse_manifest(bytes).value_or(Manifest());
}

void OutFolder::hide_from(Inputs& inputs) const {
    inputs.ignore(path_);
    const Path canonical = files_.canonical(path_);
    if (std::ranges::none_of(art_folders_, [&](const Path& art) { return is_within(art, canonical); })) return;
    // The art lies below the output folder, where a format's folder may be one of the art's.
    std::vector<std::string> paths;
    for (const OwnedFiles& owned : ownership_.own_files()) {
        for (const Output& output : owned.outputs) paths.push_back(output.path);
    }
    inputs.ignore(path_, paths);
}

bool OutFolder::holds_outputs_of(CacheEntry& entry) const {
    return std::ranges::all_of(entry.outputs,
                               [&](Output& output) { return is_intact(files_, full(output.path), output); });
}

void OutFolder::keep_outputs(const std::function<bool(const OwnedFiles&)>& is_kept) {
    // A killed slice listed frames that have no stamp yet. A sprite that was never sliced whole is not kept.
    std::set<std::string_view> whole;
    for (const OwnedFiles& owned : ownership_.own_files()) {
        const auto has_stamp = [](const Output& output) { return output.stamp.inode != 0; };
        if (!is_slice_ || std::ranges::all_of(owned.outputs, has_stamp)) whole.insert(owned.job);
    }
    kept_.emplace();
    for (const OwnedFiles& owned : ownership_.own_files()) {
        if (whole.contains(owned.job) && is_kept(owned)) kept_->push_back(owned);
    }
}

bool OutFolder::is_input(const Stamp& stamp) const {
    return std::ranges::binary_search(inputs_, stamp.identity());
}

bool OutFolder::is_among_art(const Path& path) const {
    const Path place = files_.canonical(path);
    return std::ranges::any_of(art_folders_, [&](const Path& art) {
        return files_.is_file(art) ? place.parent_path() == art.parent_path() : is_within(place, art);
    });
}

/// For a file whose bytes an output would change. Throws an `Error` if it is clearly someone else's.
bool OutFolder::needs_backup(const std::string& path, const Stamp& stamp) const {
    const Path target = full(path);
    if (const BuildSection* writer = ownership_.writer_of(files_, path_, path)) {
        if (!ownership_.reads_other_art(*writer) || is_runtime(path)) return false;
        const bool is_slice = writer->name == slice_section;
        fail_at(target.generic_string(), Rule::name_clash,
                fmt::format("{} wrote it from other art, and an output would overwrite it",
                            is_slice ? "'celmill slice'" : fmt::format("the build named '{}'", writer->name)),
                "rename one of the sprites, or " + std::string(other_folder_hint));
    }
    guard_source_code(files_, target, "an output");
    // With no manifest, only a format's folder or the data beside it tells an old output from a drawing.
    if (is_picture_name(target) && !ownership_.is_listed(path) && folder_of(path).empty() && is_among_art(target) &&
        !files_.is_file(Path(target).replace_extension("json"))) {
        fail_at(target.generic_string(), Rule::overwrites_art,
                "an output would overwrite this picture, which lies among the art",
                "delete it if it is an old output, or " + std::string(other_folder_hint));
    }
    return stamp.size > 0;
}

Output OutFolder::add(const std::string& path, const ByteSource& bytes) {
    Output output{.path = path};
    const ByteSource measured = [&](const ByteSink& sink) {
        const SizeAndDigest found = size_and_digest(bytes, sink);
        output.digest = found.digest;
        output.stamp = {.size = found.size};
    };
    const Path target = full(path);
    const FileStatus status = files_.status(target);
    constexpr std::size_t longest_name = 255;
    if (target.filename().string().size() > longest_name)
        fail(Rule::limit, fmt::format("the name of {} is over the limit of {} bytes", path, longest_name),
             "shorten the names of the art and its folders");
    bool is_backed_up = false;
    if (status.kind == FileKind::file) {
        if (is_input(status.stamp) && !(is_source_code(target) && has_source_mark(files_, target)))
            fail_overwrites_input(target, "an output");
        measured({});
        const bool is_same = is_intact(files_, target, output);
        // On a disk that ignores case, this may be the file of the old name, which is about to go.
        if (is_same && !ownership_.is_listed_in_other_case(path)) return output;
        if (is_read_only() && same_content(target, all_bytes(bytes), files_.read(target))) return output;
        is_backed_up = !is_read_only() && !is_same && needs_backup(path, status.stamp);
    } else if (status.kind != FileKind::missing) {
        fail_at(target.generic_string(), Rule::unwritable, "an output belongs here, but it is not an ordinary file",
                "move it away, or " + std::string(other_folder_hint));
    }
    const ByteSource replacement = [&](const ByteSink& sink) {
        const std::string uid = godot_uid(files_, target);
        if (uid.empty()) return bytes(sink);
        Bytes text = all_bytes(bytes);
        sink(text.insert(std::min(text.find(']'), text.size()), uid));
    };
    if (!is_read_only()) change_->write(path, status.kind == FileKind::file ? replacement : measured);
    const std::scoped_lock lock(mutex_);
    changed_.push_back(path);
    if (is_backed_up) to_back_up_.push_back(path);
    return output;
}

OutFolder::Leftovers OutFolder::find_leftovers(std::span<const CacheEntry> entries) const {
    PathSet wanted;
    add_paths(entries, wanted);
    if (kept_) add_paths(*kept_, wanted);
    Leftovers left;
    const Path canonical = files_.canonical(path_);
    for (const OwnedFiles& owned : ownership_.own_files()) {
        for (const Output& last : owned.outputs) {
            if (wanted.contains(last.path) || ownership_.is_listed_by_others(last.path)) continue;
            const Path path = full(last.path);
            const FileStatus status = files_.status(path);
            if (status.kind != FileKind::file || is_input(status.stamp)) continue;
            // A manifest that came with a checkout must not reach through a link, to a file that was not written here.
            const bool is_ours = ownership_.writer_of(files_, path_, last.path) != nullptr &&
                                 (status.stamp.same_file(last.stamp) || is_within(files_.canonical(path), canonical));
            wanted.insert(last.path);
            if (is_ours) {
                left.stale.push_back(last.path);
            } else {
                left.notes.push_back(
                    about_file(path, note(Rule::stale, "it is no longer made, but has changed since, so it stays",
                                          "delete it, unless it is wanted")));
            }
        }
    }
    std::ranges::sort(left.stale);
    if (!kept_ && (is_read_only() || !ownership_.knows_own_build())) {
        const auto is_known = [&](const std::string& path, const Stamp& stamp) {
            return wanted.contains(path) || ownership_.is_listed(path) || is_input(stamp);
        };
        left.orphans = find_orphans(files_, path_, project_.settings().exports.project_name, entries, is_known);
    }
    return left;
}

void OutFolder::note_unread_art(std::span<const CacheEntry> entries, Diagnostics& notes) const {
    const Path canonical = files_.canonical(path_);
    if (std::ranges::none_of(art_folders_, [&](const Path& art) { return is_within(canonical, art); })) return;
    PathSet made;
    add_paths(entries, made);
    std::set<std::string> unread;
    for (const FolderItem& item : files_.list(path_)) {
        if (is_picture_name(item.name) && !made.contains(item.name) && !ownership_.is_listed(item.name))
            unread.insert(item.name);
    }
    if (unread.empty()) return;
    notes.push_back(about_file(
        path_,
        note(Rule::unread_file, fmt::format("it is the output folder, so {} in it is not read as art", *unread.begin()),
             std::string(other_folder_hint))));
}

std::vector<OwnedFiles> OutFolder::owned_after(std::span<const CacheEntry> entries) const {
    std::vector<OwnedFiles> owned;
    for (const CacheEntry& entry : entries) {
        if (!entry.outputs.empty()) owned.push_back({entry.format, entry.job, entry.outputs});
    }
    if (!kept_) return owned;
    PathSet listed;
    add_paths(entries, listed);
    for (OwnedFiles kept : *kept_) {
        std::erase_if(kept.outputs, [&](const Output& output) { return listed.contains(output.path); });
        if (!kept.outputs.empty()) owned.push_back(std::move(kept));
    }
    return owned;
}

void OutFolder::write_manifest(const Bytes& bytes) {
    const std::uint64_t sum = digest(bytes);
    if (std::exchange(manifest_digest_, sum) != sum) change_->write_first(std::string(manifest_name), source_of(bytes));
    change_->apply();
}

Diagnostics OutFolder::commit(BuildCache made) {
    Leftovers left = find_leftovers(made.entries);
    Diagnostics notes = std::move(left.notes);
    std::ranges::sort(to_back_up_);
    for (const Orphan& orphan : left.orphans) notes.push_back(orphan_note(full(orphan.path)));

    for (const std::string& path : to_back_up_) notes.push_back(change_->back_up(path));
    for (const std::string& path : left.stale) change_->remove(path);
    removed_ = count_of(left.stale);
    if (!changed_.empty() || removed_ > 0) {
        // If this run is killed from here on, the next one knows both the old files and the new ones as its own.
        std::vector<OwnedFiles> both = owned_after(made.entries);
        both.insert(both.end(), ownership_.own_files().begin(), ownership_.own_files().end());
        write_manifest(ownership_.manifest_with(std::move(both), {}));
    }

    const PathSet fresh(changed_.begin(), changed_.end());
    for (CacheEntry& entry : made.entries) {
        for (Output& output : entry.outputs) {
            if (fresh.contains(output.path)) output.stamp = files_.status(full(output.path)).stamp;
        }
    }
    write_manifest(ownership_.manifest_with(owned_after(made.entries), serialise(made)));
    change_->finish();
    note_unread_art(made.entries, notes);

    // Make takes the manifest's time for that of the last whole build, which this may not be.
    const bool is_not_whole = kept_ || (ownership_.has_other_builds() && project_.settings().depfile.empty());
    if (is_not_whole && last_manifest_.kind == FileKind::file) files_.touch(full(manifest_name), &last_manifest_.stamp);
    return notes;
}

Diagnostics OutFolder::staleness(std::span<const CacheEntry> entries) const {
    Diagnostics found;
    const auto report = [&](const std::string& path, std::string message) {
        found.push_back({.rule = Rule::stale, .file = full(path).generic_string(), .message = std::move(message)});
    };
    for (const std::string& path : changed_)
        report(path, files_.exists(full(path)) ? "it differs from what the art makes now" : "it is missing");
    Leftovers left = find_leftovers(entries);
    for (const std::string& path : left.stale) report(path, "it is no longer made");
    std::ranges::stable_sort(found, {}, &Diagnostic::file);
    if (!found.empty()) found.back().hint = "run the same build without --verify";

    // A build that has a name may share the folder, and then such a file may be another's.
    const bool has_own_name = project_.settings().exports.project_name != ExportOptions().project_name;
    for (const Orphan& orphan : left.orphans) {
        found.push_back(orphan_note(full(orphan.path)));
        if (orphan.is_certain || (!has_own_name && !ownership_.knows_own_build() && !ownership_.has_other_builds()))
            found.back().severity = Severity::error;
    }
    append(found, std::move(left.notes));
    return found;
}

}  // namespace celmill

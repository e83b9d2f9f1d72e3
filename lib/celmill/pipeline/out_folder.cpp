#include "celmill/pipeline/out_folder.h"

#include <set>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/import/importers.h"
#include "celmill/pipeline/marks.h"
#include "celmill/plan/list_files.h"

namespace celmill {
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

}  // namespace

OutFolder::OutFolder(const Project& project, Purpose purpose)
    : project_(project), files_(project.files()), path_(normal_path(project.settings().out)), purpose_(purpose) {
    const Path canonical = files_.canonical(path_);
    for (const Path& root : project.art()) {
        const Path place = files_.canonical(root);
        if (place == canonical) {
            fail_at(path_.generic_string(), Rule::overwrites_art,
                    "the output folder is the art folder, so outputs could overwrite art",
                    std::string(other_folder_hint));
        }
        art_folders_.push_back(place);
    }
    take_lock();
    change_.emplace(files_, path_);
    if (purpose != Purpose::verify) change_->clean_up();
    open_manifest();
}

OutFolder::~OutFolder() {
    change_.reset();
    // Only those that are still empty go.
    for (const Path& folder : created_) files_.remove(folder);
}

void OutFolder::take_lock() {
    if (purpose_ == Purpose::verify) {
        if (files_.status(path_).kind == FileKind::folder) lock_ = files_.lock(path_);
        return;
    }
    // A run that failed while this one waited may have removed the folder.
    while (!lock_) {
        created_ = create_folders(files_, path_);
        lock_ = files_.lock(path_);
    }
}

void OutFolder::open_manifest() {
    last_manifest_ = files_.status(full(manifest_name));
    const Bytes bytes = last_manifest_.kind == FileKind::file ? files_.read(full(manifest_name)) : Bytes();
    manifest_digest_ = digest(bytes);
    // From the output folder, so that a checkout can be moved.
    std::uint64_t art = 0;
    for (const Path& root : art_folders_) art = digest(relative_path(files_, root, path_).generic_string(), art);
    ownership_ = Ownership(parse_manifest(bytes).value_or(Manifest()),
                           purpose_ == Purpose::slice ? slice_section : project_.settings().exports.project_name, art);
    BuildCache cache = ownership_.take_cache();
    last_observations_ = std::move(cache.observations);
    last_records_.reserve(cache.records.size());
    for (Record& record : cache.records) last_records_.emplace(record.key, std::move(record));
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

std::optional<Record> OutFolder::reuse(std::uint64_t key) {
    std::unique_lock lock(mutex_);
    auto node = last_records_.extract(key);
    lock.unlock();
    if (!node) return std::nullopt;
    for (Output& output : node.mapped().outputs) {
        if (!is_intact(files_, full(output.path), output)) return std::nullopt;
    }
    return std::move(node.mapped());
}

bool OutFolder::has_records_of(std::string_view format) const {
    return std::ranges::any_of(last_records_, [&](const auto& last) { return last.second.format == format; });
}

std::vector<Record> OutFolder::keep_the_rest(std::span<const Record> records) {
    std::set<std::pair<std::string_view, std::string_view>> done;
    for (const Record& record : records) done.emplace(record.format, record.job);
    PathSet made;
    add_paths(records, made);
    const auto is_made = [&](const Output& output) { return made.contains(output.path); };

    // A killed slice listed frames that have no stamp yet. A sprite that was never sliced whole is not kept.
    std::set<std::string_view> whole;
    for (const OwnedFiles& owned : ownership_.own_files()) {
        const auto has_stamp = [](const Output& output) { return output.stamp.inode != 0; };
        if (purpose_ != Purpose::slice || std::ranges::all_of(owned.outputs, has_stamp)) whole.insert(owned.job);
    }
    kept_.emplace();
    for (const OwnedFiles& owned : ownership_.own_files()) {
        if (!whole.contains(owned.job)) continue;
        if (!done.contains({owned.format, owned.job})) std::erase_if(kept_->emplace_back(owned).outputs, is_made);
    }
    std::vector<Record> kept;
    for (const auto& [key, record] : last_records_) {
        if (!done.contains({record.format, record.job}) && std::ranges::none_of(record.outputs, is_made))
            kept.push_back(record);
    }
    std::ranges::sort(kept, {}, &Record::key);
    return kept;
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

/// Judges a file whose bytes an output would change. Throws an `Error` if it is plainly someone else's.
bool OutFolder::may_be_someones_work(const std::string& path, const Stamp& stamp) const {
    const Path target = full(path);
    if (const BuildSection* writer = ownership_.writer_of(files_, path_, path)) {
        if (!ownership_.is_other_build(*writer) || is_runtime(path)) return false;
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
    bool is_in_the_way = false;
    if (status.kind == FileKind::file) {
        if (is_input(status.stamp) && !(is_source_code(target) && has_source_mark(files_, target)))
            fail_overwrites_input(target, "an output");
        measured({});
        const bool is_same = is_intact(files_, target, output);
        // On a disk that ignores case, this may be the file of the old name, which is about to go.
        if (is_same && !ownership_.is_listed_in_other_case(path)) return output;
        if (purpose_ == Purpose::verify && same_content(target, all_bytes(bytes), files_.read(target))) return output;
        is_in_the_way = purpose_ != Purpose::verify && !is_same && may_be_someones_work(path, status.stamp);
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
    if (purpose_ != Purpose::verify) change_->write(path, status.kind == FileKind::file ? replacement : measured);
    const std::scoped_lock lock(mutex_);
    changed_.push_back(path);
    if (is_in_the_way) in_the_way_.push_back(path);
    return output;
}

OutFolder::Leftovers OutFolder::find_leftovers(std::span<const Record> records) const {
    PathSet wanted;
    add_paths(records, wanted);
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
                left.stale.push_back(last);
            } else {
                left.notes.push_back(
                    about_file(path, note(Rule::stale, "it is no longer made, but has changed since, so it stays",
                                          "delete it, unless it is wanted")));
            }
        }
    }
    std::ranges::sort(left.stale, {}, &Output::path);
    if (!kept_ && (purpose_ == Purpose::verify || !ownership_.knows_own_build())) {
        const auto is_known = [&](const std::string& path, const Stamp& stamp) {
            return wanted.contains(path) || ownership_.is_listed(path) || is_input(stamp);
        };
        left.orphans = find_orphans(files_, path_, project_.settings().exports.project_name, records, is_known);
    }
    return left;
}

void OutFolder::note_unread_art(std::span<const Record> records, Diagnostics& notes) const {
    const Path canonical = files_.canonical(path_);
    if (std::ranges::none_of(art_folders_, [&](const Path& art) { return is_within(canonical, art); })) return;
    PathSet made;
    add_paths(records, made);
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

std::vector<OwnedFiles> OutFolder::owned_after(std::span<const Record> records) const {
    std::vector<OwnedFiles> owned;
    for (const Record& record : records) {
        if (!record.outputs.empty()) owned.push_back({record.format, record.job, record.outputs});
    }
    if (!kept_) return owned;
    PathSet listed;
    add_paths(records, listed);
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
    Leftovers left = find_leftovers(made.records);
    Diagnostics notes = std::move(left.notes);
    std::ranges::sort(in_the_way_);
    for (const Orphan& orphan : left.orphans) notes.push_back(orphan_note(full(orphan.path)));

    for (const std::string& path : in_the_way_) notes.push_back(change_->keep_copy(path));
    for (const Output& output : left.stale) change_->remove(output.path);
    removed_ = change_->removal_count();
    if (!changed_.empty() || removed_ > 0) {
        // Killed from here on, the next run knows both the old files and the new ones as its own.
        std::vector<OwnedFiles> both = owned_after(made.records);
        both.insert(both.end(), ownership_.own_files().begin(), ownership_.own_files().end());
        write_manifest(ownership_.manifest_with(std::move(both), {}));
    }

    const PathSet fresh(changed_.begin(), changed_.end());
    for (Record& record : made.records) {
        for (Output& output : record.outputs) {
            if (fresh.contains(output.path)) output.stamp = files_.status(full(output.path)).stamp;
        }
    }
    write_manifest(ownership_.manifest_with(owned_after(made.records), serialise(made)));
    change_->finish();
    note_unread_art(made.records, notes);

    // Make takes the manifest's time for that of the last whole build, which this may not be.
    const bool is_not_whole = kept_ || (ownership_.has_other_builds() && project_.settings().depfile.empty());
    if (is_not_whole && last_manifest_.kind == FileKind::file) files_.touch(full(manifest_name), &last_manifest_.stamp);
    return notes;
}

Diagnostics OutFolder::staleness(std::span<const Record> records) const {
    Diagnostics found;
    const auto report = [&](const std::string& path, std::string message) {
        found.push_back({.rule = Rule::stale, .file = full(path).generic_string(), .message = std::move(message)});
    };
    for (const std::string& path : changed_)
        report(path, files_.exists(full(path)) ? "it differs from what the art makes now" : "it is missing");
    Leftovers left = find_leftovers(records);
    for (const Output& output : left.stale) report(output.path, "it is no longer made");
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

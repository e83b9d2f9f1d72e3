#include "celmill/project/building/out_folder.h"

#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/image/png.h"
#include "celmill/source/importers.h"
#include "celmill/source/list_files.h"

namespace celmill {
namespace {

constexpr std::string_view staging_name = ".celmill-staging";
constexpr std::string_view other_folder_hint = "choose a folder of its own with -o";

/// Whether the file still has what was written to it. If it was only touched, its new stamp is noted.
bool is_intact(const FileSystem& files, const Path& path, Output& output) {
    const FileStatus status = files.status(path);
    if (status.kind != FileKind::file) return false;
    if (status.stamp == output.stamp) return true;
    bool same = false;
    succeeds([&] { same = status.stamp.size == output.stamp.size && digest(files.read(path)) == output.digest; });
    if (same) output.stamp = status.stamp;
    return same;
}

/// Another version of the compressor makes other bytes of the same picture.
bool same_picture(ByteView a, ByteView b) {
    bool same = false;
    succeeds([&] {
        const Clip ours = open_png(Bytes(a), INT64_MAX);
        const Clip theirs = open_png(Bytes(b), ours.size.area() * ours.count);
        if (ours.count != theirs.count || ours.delays != theirs.delays || ours.plays != theirs.plays) return;
        for (int i = 0; i < ours.count; ++i) {
            if (!same_pixels(ours.decode(i), theirs.decode(i))) return;
        }
        same = true;
    });
    return same;
}

}  // namespace

OutFolder::OutFolder(FileSystem& files, Path path, Purpose purpose, std::span<const Path> roots)
    : files_(files), path_(std::move(path)), purpose_(purpose) {
    const Path canonical = files_.canonical(path_);
    bool holds_art = false;
    for (const Path& root : roots) {
        const Path place = files_.canonical(root);
        if (place == canonical)
            fail_at(path_.generic_string(), Rule::overwrites_art,
                    "the output folder is the art folder, so outputs could overwrite art",
                    std::string(other_folder_hint));
        holds_art = holds_art || is_within(place, canonical);
        among_art_ = among_art_ || holds_art || is_within(canonical, place);
    }
    // A manifest marks its folder as no place to look for art.
    keeps_manifest_ = purpose != Purpose::slice && !holds_art;
    take_lock();
    if (keeps_manifest_) read_manifest();
}

OutFolder::~OutFolder() {
    if (has_staging_) succeeds([this] { remove_tree(files_, full(staging_name)); });
    // Only those that are still empty go.
    for (const Path& folder : created_) files_.remove(folder);
}

Path OutFolder::full(std::string_view path) const {
    return below(path_, path);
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
    remove_tree(files_, full(staging_name));
}

void OutFolder::read_manifest() {
    if (files_.status(full(manifest_name)).kind != FileKind::file) return;
    const Bytes bytes = files_.read(full(manifest_name));
    std::optional<Manifest> manifest = parse_manifest(bytes);
    manifest_is_damaged_ = !manifest;
    if (!manifest) return;
    last_manifest_digest_ = digest(bytes);
    last_observations_ = std::move(manifest->observations);
    for (const Output& output : manifest->leftovers) last_outputs_.emplace(output.path, output);
    for (Record& record : manifest->records) {
        for (const Output& output : record.outputs) last_outputs_.emplace(output.path, output);
        last_records_.emplace(record.key, std::move(record));
    }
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

std::vector<Record> OutFolder::records_not_replaced_by(std::span<const Record> records) {
    std::set<std::pair<std::string_view, std::string_view>> done;
    std::unordered_set<std::string_view> made;
    for (const Record& record : records) {
        done.emplace(record.format, record.job);
        for (const Output& output : record.outputs) made.insert(output.path);
    }
    std::vector<Record> kept;
    for (auto& [key, record] : last_records_) {
        const auto is_made = [&](const Output& output) { return made.contains(output.path); };
        if (!done.contains({record.format, record.job}) && std::ranges::none_of(record.outputs, is_made))
            kept.push_back(record);
    }
    std::ranges::sort(kept, {}, &Record::key);
    return kept;
}

bool OutFolder::is_input(const Stamp& stamp) const {
    return std::ranges::binary_search(inputs_, stamp.identity());
}

Output OutFolder::add(const std::string& path, ByteView bytes) {
    Output output{.path = path, .digest = digest(bytes), .stamp = {.size = std::ssize(bytes)}};
    const Path target = full(path);
    const FileStatus status = files_.status(target);
    constexpr std::size_t longest_name = 255;
    if (target.filename().string().size() > longest_name)
        fail(Rule::limit, fmt::format("the name of {} is over the limit of {} bytes", path, longest_name),
             "shorten the names of the art and its folders");
    if (status.kind == FileKind::file) {
        if (is_input(status.stamp)) fail_overwrites_input(target, "an output");
        if (is_intact(files_, target, output)) return output;
        if (purpose_ == Purpose::verify && path.ends_with(".png") && same_picture(bytes, files_.read(target)))
            return output;
        const bool is_ours = last_outputs_.contains(path) || manifest_is_damaged_;
        if (among_art_ && !is_ours && purpose_ != Purpose::verify &&
            names_a_picture(type_by_extension(extension_of(target)))) {
            fail_at(target.generic_string(), Rule::overwrites_art,
                    "an output would overwrite this picture, which lies among the art",
                    "delete it if it is an old output, or " + std::string(other_folder_hint));
        }
    } else if (status.kind != FileKind::missing) {
        fail_at(target.generic_string(), Rule::unwritable, "an output belongs here, but it is not an ordinary file",
                "move it away, or " + std::string(other_folder_hint));
    }
    Path draft = purpose_ == Purpose::verify ? Path() : stage(bytes, target);
    const std::scoped_lock lock(mutex_);
    staged_.emplace_back(path, std::move(draft));
    return output;
}

Path OutFolder::stage(ByteView bytes, const Path& target) {
    Path draft = full(staging_name) / std::to_string(drafts_++);
    if (const std::scoped_lock lock(mutex_); !has_staging_) {
        create_folders(files_, full(staging_name));
        has_staging_ = true;
    }
    write_draft(files_, draft, bytes, target);
    return draft;
}

std::vector<Output> OutFolder::stale_outputs(std::span<const Record> records) const {
    std::unordered_set<std::string_view> made;
    for (const Record& record : records) {
        for (const Output& output : record.outputs) made.insert(output.path);
    }
    std::vector<Output> stale;
    const Path canonical = files_.canonical(path_);
    for (const auto& [path, last] : last_outputs_) {
        if (made.contains(path)) continue;
        Output output = last;
        // A file that someone has since changed, or made their art, is theirs.
        if (!is_intact(files_, full(path), output) || is_input(output.stamp)) continue;
        if (is_within(files_.canonical(full(path)), canonical)) stale.push_back(std::move(output));
    }
    std::ranges::sort(stale, {}, &Output::path);
    return stale;
}

void OutFolder::remove_output(const Output& output) {
    removed_ += files_.remove(full(output.path));
    for (std::string_view folder = folder_of(output.path); !folder.empty() && files_.remove(full(folder));)
        folder = folder_of(folder);
}

void OutFolder::write_manifest(const Manifest& manifest) {
    const Bytes bytes = serialise(manifest);
    if (!keeps_manifest_ || digest(bytes) == last_manifest_digest_) return;
    files_.rename(stage(bytes, full(manifest_name)), full(manifest_name));
    last_manifest_digest_ = digest(bytes);
}

void OutFolder::commit(std::vector<Record> records, std::vector<Observation> observations) {
    const std::vector<Output> stale = stale_outputs(records);
    Manifest manifest{std::move(records), stale, std::move(observations)};
    std::set<std::string_view> folders;
    std::unordered_set<std::string_view> fresh;
    for (const auto& [path, draft] : staged_) {
        fresh.insert(path);
        folders.insert(folder_of(path));
        const auto [first, end] = last_outputs_.equal_range(path);
        std::transform(first, end, std::back_inserter(manifest.leftovers),
                       [](const auto& entry) { return entry.second; });
    }
    // Whatever can fail comes before the first change.
    for (const std::string_view folder : folders) {
        const std::vector<Path> made = create_folders(files_, full(folder));
        created_.insert(created_.begin(), made.begin(), made.end());
    }
    // Killed from here on, the next run knows both the old files and the new ones as its own.
    if (!staged_.empty() || !stale.empty()) write_manifest(manifest);
    for (const Output& output : stale) remove_output(output);
    for (const std::string_view folder : stale.empty() ? std::set<std::string_view>() : folders)
        create_folders(files_, full(folder));
    for (const auto& [path, draft] : staged_) files_.rename(draft, full(path));

    manifest.leftovers.clear();
    for (Record& record : manifest.records) {
        for (Output& output : record.outputs) {
            if (keeps_manifest_ && fresh.contains(output.path)) output.stamp = files_.status(full(output.path)).stamp;
        }
    }
    // If the disk is full by now, the manifest above still does: it only costs the next run a look at each file.
    succeeds([&] { write_manifest(manifest); });
}

Diagnostics OutFolder::staleness(std::span<const Record> records) const {
    Diagnostics found;
    const auto report = [&](const std::string& path, std::string message) {
        found.push_back({.rule = Rule::stale, .file = full(path).generic_string(), .message = std::move(message)});
    };
    for (const auto& [path, draft] : staged_)
        report(path, files_.status(full(path)).kind == FileKind::missing ? "it is missing"
                                                                         : "it differs from what the art makes now");
    for (const Output& output : stale_outputs(records)) report(output.path, "it is no longer made");
    std::ranges::sort(found, {}, &Diagnostic::file);
    if (!found.empty()) found.back().hint = "run the same build without --verify";
    return found;
}

}  // namespace celmill

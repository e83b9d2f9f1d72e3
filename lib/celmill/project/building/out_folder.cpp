#include "celmill/project/building/out_folder.h"

#include <unordered_set>

#include <fmt/core.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/image/png.h"
#include "celmill/source/file_type.h"

namespace celmill {
namespace {

constexpr std::string_view staging_name = ".celmill-staging";
constexpr std::string_view other_folder_hint = "choose a folder of its own with -o";

/// Whether the file still has what was written to it. If it was only touched, its new stamp is noted.
bool is_intact(const std::string& path, Output& output) {
    const FileStatus status = status_of(path);
    if (status.kind != FileKind::file) return false;
    if (status.stamp == output.stamp) return true;
    Diagnostics unreadable;
    bool same = false;
    attempt(unreadable, path,
            [&] { same = status.stamp.size == output.stamp.size && digest(read_file(path)) == output.digest; });
    if (same) output.stamp = status.stamp;
    return same;
}

/// Another version of the compressor makes other bytes of the same picture.
bool same_picture(ByteView a, ByteView b) {
    Diagnostics damage;
    bool same = false;
    attempt(damage, {}, [&] {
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

OutFolder::OutFolder(std::string path, Purpose purpose, std::span<const std::string> roots, const Art& art)
    : path_(std::move(path)), purpose_(purpose) {
    const std::string canonical = canonical_path(path_);
    bool holds_art = false;
    for (const std::string& root : roots) {
        const std::string place = canonical_path(root);
        if (place == canonical)
            fail_at(path_, Rule::overwrites_art, "the output folder is the art folder, so outputs could overwrite art",
                    std::string(other_folder_hint));
        holds_art = holds_art || is_within(place, canonical);
        among_art_ = among_art_ || holds_art || is_within(canonical, place);
    }
    // A manifest marks its folder as no place to look for art.
    keeps_manifest_ = purpose != Purpose::slice && !holds_art;
    for (const ArtFolder& folder : art.folders) {
        for (const ArtFile& file : folder.files) inputs_.emplace(file.stamp.identity());
    }
    for (const Source& source : art.sources) {
        for (const Picture& page : source.description ? std::span(source.pictures) : std::span<const Picture>())
            inputs_.emplace(page.file.stamp.identity());
    }
    take_lock();
    if (keeps_manifest_) read_manifest();
}

OutFolder::~OutFolder() {
    if (has_staging_) remove_tree(full(staging_name));
    // Only those that are still empty go.
    for (const std::string& folder : created_) remove_entry(folder);
}

std::string OutFolder::full(std::string_view path) const {
    return join_path(path_, path);
}

void OutFolder::take_lock() {
    if (purpose_ == Purpose::verify) {
        if (status_of(path_).kind == FileKind::folder) lock_.emplace(path_);
        return;
    }
    // A run that failed while this one waited may have removed the folder.
    while (!lock_ || !lock_->holds()) {
        created_ = create_folders(path_);
        lock_.emplace(path_);
    }
    check_writable(path_);
    remove_tree(full(staging_name));
}

void OutFolder::read_manifest() {
    if (status_of(full(manifest_name)).kind != FileKind::file) return;
    const Bytes bytes = read_file(full(manifest_name));
    std::optional<Manifest> manifest = parse_manifest(bytes);
    manifest_is_damaged_ = !manifest;
    if (!manifest) return;
    last_manifest_digest_ = digest(bytes);
    for (const Output& output : manifest->leftovers) last_outputs_.emplace(output.path, output);
    for (Record& record : manifest->records) {
        for (const Output& output : record.outputs) last_outputs_.emplace(output.path, output);
        last_records_.emplace(record.key, std::move(record));
    }
}

std::optional<Record> OutFolder::reuse(std::uint64_t key, std::uint64_t neighbours) {
    std::unique_lock lock(mutex_);
    auto node = last_records_.extract(key);
    lock.unlock();
    if (!node || (node.mapped().neighbours != 0 && node.mapped().neighbours != neighbours)) return std::nullopt;
    for (Output& output : node.mapped().outputs) {
        if (!is_intact(full(output.path), output)) return std::nullopt;
    }
    return std::move(node.mapped());
}

void OutFolder::guard_art(const std::string& path, const Stamp& stamp) const {
    if (inputs_.contains(stamp.identity())) {
        fail_at(full(path), Rule::overwrites_art, "it is an input, and an output would overwrite it",
                std::string(other_folder_hint));
    }
}

Output OutFolder::add(const std::string& path, ByteView bytes, const std::string& art_file) {
    Output output{.path = path, .digest = digest(bytes), .stamp = {.size = std::ssize(bytes)}, .file = art_file};
    const std::string target = full(path);
    const FileStatus status = status_of(target);
    constexpr std::size_t longest_name = 255;
    if (leaf_of(path).size() > longest_name)
        fail(Rule::limit, fmt::format("the name of {} is over the limit of {} bytes", path, longest_name),
             "shorten the names of the art and its folders");
    if (status.kind == FileKind::file) {
        guard_art(path, status.stamp);
        if (is_intact(target, output)) return output;
        if (purpose_ == Purpose::verify && path.ends_with(".png") && same_picture(bytes, read_file(target)))
            return output;
        const bool is_ours = last_outputs_.contains(path) || manifest_is_damaged_;
        if (among_art_ && !is_ours && purpose_ != Purpose::verify && names_a_picture(type_by_extension(path))) {
            fail_at(target, Rule::overwrites_art, "an output would overwrite this picture, which lies among the art",
                    "delete it if it is an old output, or " + std::string(other_folder_hint));
        }
    } else if (status.kind != FileKind::missing) {
        fail_at(target, Rule::unwritable, "an output belongs here, but it is not an ordinary file",
                "move it away, or " + std::string(other_folder_hint));
    }
    std::string draft = purpose_ == Purpose::verify ? "" : stage(bytes, target);
    const std::scoped_lock lock(mutex_);
    staged_.emplace_back(path, std::move(draft));
    return output;
}

std::string OutFolder::stage(ByteView bytes, const std::string& shown_as) {
    const std::string draft = fmt::format("{}/{}", full(staging_name), drafts_++);
    if (const std::scoped_lock lock(mutex_); !has_staging_) {
        create_folders(full(staging_name));
        has_staging_ = true;
    }
    write_file(draft, bytes, shown_as);
    return draft;
}

std::vector<Output> OutFolder::stale_outputs(std::span<const Record> records) const {
    std::unordered_set<std::string_view> made;
    for (const Record& record : records) {
        for (const Output& output : record.outputs) made.insert(output.path);
    }
    std::vector<Output> stale;
    const std::string canonical = canonical_path(path_);
    for (auto [path, output] : last_outputs_) {
        // A file that someone has since changed, or made their art, is theirs.
        if (made.contains(path) || !is_intact(full(path), output) || inputs_.contains(output.stamp.identity()))
            continue;
        if (is_within(canonical_path(full(path)), canonical)) stale.push_back(std::move(output));
    }
    std::ranges::sort(stale, {}, &Output::path);
    return stale;
}

void OutFolder::remove_output(const Output& output) {
    removed_ += remove_entry(full(output.path));
    for (std::string_view folder = parent_of(output.path); !folder.empty() && remove_entry(full(folder));)
        folder = parent_of(folder);
}

void OutFolder::write_manifest(const Manifest& manifest) {
    const Bytes bytes = serialise(manifest);
    if (!keeps_manifest_ || digest(bytes) == last_manifest_digest_) return;
    rename_file(stage(bytes, full(manifest_name)), full(manifest_name));
    last_manifest_digest_ = digest(bytes);
}

void OutFolder::commit(std::vector<Record> records) {
    const std::vector<Output> stale = stale_outputs(records);
    Manifest manifest{std::move(records), stale};
    std::set<std::string_view> folders;
    std::unordered_set<std::string_view> fresh;
    for (const auto& [path, draft] : staged_) {
        fresh.insert(path);
        folders.insert(parent_of(path));
        const auto [first, end] = last_outputs_.equal_range(path);
        std::transform(first, end, std::back_inserter(manifest.leftovers),
                       [](const auto& entry) { return entry.second; });
    }
    // Whatever can fail comes before the first change.
    for (const std::string_view folder : folders) {
        const std::vector<std::string> made = create_folders(full(folder));
        created_.insert(created_.begin(), made.begin(), made.end());
        check_writable(full(folder));
    }
    // Killed from here on, the next run knows both the old files and the new ones as its own.
    if (!staged_.empty() || !stale.empty()) write_manifest(manifest);
    for (const Output& output : stale) remove_output(output);
    for (const std::string_view folder : stale.empty() ? std::set<std::string_view>() : folders)
        create_folders(full(folder));
    for (const auto& [path, draft] : staged_) rename_file(draft, full(path));

    manifest.leftovers.clear();
    for (Record& record : manifest.records) {
        for (Output& output : record.outputs) {
            if (keeps_manifest_ && fresh.contains(output.path)) output.stamp = status_of(full(output.path)).stamp;
        }
    }
    // If the disk is full by now, the manifest above still does: it only costs the next run a look at each file.
    Diagnostics harmless;
    attempt(harmless, {}, [&] { write_manifest(manifest); });
}

Diagnostics OutFolder::staleness(std::span<const Record> records) const {
    Diagnostics found;
    const auto report = [&](const std::string& path, std::string message) {
        found.push_back({.rule = Rule::stale, .file = full(path), .message = std::move(message)});
    };
    for (const auto& [path, draft] : staged_)
        report(path, status_of(full(path)).kind == FileKind::missing ? "it is missing"
                                                                     : "it differs from what the art makes now");
    for (const Output& output : stale_outputs(records)) report(output.path, "it is no longer made");
    std::ranges::sort(found, {}, &Diagnostic::file);
    if (!found.empty()) found.back().hint = "run the same build without --verify";
    return found;
}

}  // namespace celmill

#include "celmill/plan/list_files.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <map>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/geometry.h"
#include "celmill/base/glob.h"
#include "celmill/base/system.h"
#include "celmill/base/text.h"
#include "celmill/import/importers.h"
#include "celmill/import/tiled/map.h"

namespace celmill {
namespace {

class FolderWalker {
public:
    FolderWalker(const Listing& listing, Inputs& inputs, Workers& workers, Diagnostics& diagnostics)
        : listing_(listing), inputs_(inputs), workers_(workers), diagnostics_(diagnostics) {}

    void add_root(const Path& root) {
        const FileStatus status = inputs_.files().status(root);
        if (status.kind == FileKind::folder) return enter({root, {}, status});
        inputs_.add(root.generic_string(), status);
        if (status.kind == FileKind::file) return add_requested_file(root, status.stamp);
        fail(Rule::missing_art,
             status.kind == FileKind::missing ? "there is no such file or folder"
                                              : "it is not an ordinary file or folder",
             "check the path; art is a folder, a picture or an atlas file");
    }

    std::vector<ArtFolder> finish() {
        // Links come last, so that a folder that is reached both ways gets its real name.
        while (!linked_folders_.empty()) {
            for (Subfolder& link : std::exchange(linked_folders_, {})) enter_link(std::move(link));
        }
        for (auto& [path, files] : requested_) {
            ArtFolder& folder = folders_.emplace_back(ArtFolder{.path = path});
            for (auto& [name, file] : files) folder.files.push_back(std::move(file));
        }
        return std::move(folders_);
    }

private:
    struct Subfolder {
        Path path;
        std::string name;
        FileStatus status;
        std::size_t art_prefix = 0;
        std::optional<std::vector<FolderItem>> items;  ///< if it was listed ahead
    };

    std::vector<FolderItem> sorted_items(const Path& folder) const {
        std::vector<FolderItem> items = inputs_.files().list_in_parallel(folder, workers_);
        std::ranges::sort(items, {}, &FolderItem::name);
        return items;
    }

    bool is_excluded(std::string_view folder_name, std::string_view name) const {
        if (name.starts_with('.') || name == "__MACOSX" || name == "node_modules" || name == "site-packages")
            return true;
        return std::ranges::any_of(listing_.exclude, [&](std::string_view pattern) {
            if (pattern.ends_with('/')) pattern.remove_suffix(1);
            return glob_matches(pattern, name) || glob_matches(pattern, name_in(folder_name, name));
        });
    }

    /// Ignores the outputs of the build in a folder. Returns false if the whole folder must be skipped.
    bool leave_out_build(const Subfolder& place) {
        std::optional<std::vector<std::string>> outputs = built_files(inputs_.files(), place.path);
        const bool is_root = place.name.empty();
        if (!outputs && !is_root) {
            diagnostics_.push_back({.severity = Severity::note,
                                    .rule = Rule::unread_file,
                                    .file = place.path.generic_string(),
                                    .message = "it holds a build whose manifest is damaged, so it is not read as art",
                                    .hint = fmt::format("build into it again, or delete its {}", manifest_name)});
            return false;
        }
        if (!outputs) return true;
        // A build that is named as art holds the same sprites in several formats. Only its atlases are read.
        if (is_root && listing_.only == nullptr) {
            const auto is_at_top = [](const std::string& path) { return folder_of(path).empty(); };
            const bool has_atlases = std::ranges::any_of(
                *outputs, [&](const std::string& path) { return is_at_top(path) && path.ends_with(".png"); });
            std::erase_if(*outputs, [&](const std::string& path) {
                return !has_atlases || (is_at_top(path) && path != "pixels.json" && !path.ends_with(".pixels.json"));
            });
        }
        inputs_.ignore(place.path, *outputs);
        return true;
    }

    /// Drops what an engine ignores of a folder's items. Returns false if it ignores the whole folder.
    bool leave_out_ignored(const Subfolder& place, std::vector<FolderItem>& items) {
        const auto has = [&](std::string_view name) {
            return std::ranges::binary_search(items, name, {}, &FolderItem::name);
        };
        if (has("Assets") && has("ProjectSettings")) {
            std::erase_if(items, [](const FolderItem& item) {
                return item.name == "Library" || item.name == "Temp" || item.name == "ProjectSettings";
            });
        }
        // Such a folder is where people keep raw art, so it is read when it is named.
        if (place.name.empty() || !has(".gdignore")) return true;
        inputs_.look_at(place.path / ".gdignore");
        return false;
    }

    void enter_link(Subfolder link) {
        const auto known = visited_.find(link.status.stamp.identity());
        if (known == visited_.end()) return enter(std::move(link));
        diagnostics_.push_back(
            {.severity = Severity::note,
             .rule = Rule::unread_file,
             .file = link.path.generic_string(),
             .message = fmt::format("it is the same folder as {}, and is read only there", known->second),
             .hint = "leave one of them out with --exclude"});
    }

    void enter(Subfolder place) {
        if (!visited_.try_emplace(place.status.stamp.identity(), place.path.generic_string()).second) return;
        if (inputs_.files().is_file(place.path / manifest_name) && !leave_out_build(place)) return;
        std::vector<FolderItem> items;
        const auto list_all = [&] { return place.items ? std::move(*place.items) : sorted_items(place.path); };
        if (!attempt(diagnostics_, place.path.generic_string(),
                     [&] { items = inputs_.list(place.path, place.status, list_all); }))
            return;

        if (listing_.skips_what_engines_ignore && !leave_out_ignored(place, items)) return;

        ArtFolder folder{.path = place.path, .name = place.name};
        folder.files.reserve(items.size());
        std::vector<Subfolder> subfolders;
        const std::string prefix = below(place.path, "").generic_string();
        const std::size_t art_prefix = place.name.empty() ? prefix.size() : place.art_prefix;
        for (const FolderItem& item : items) {
            std::string name = normal_name(item.name);
            if (is_excluded(place.name, name)) continue;
            std::string path = prefix + item.name;
            if (item.status.kind == FileKind::folder) {
                (item.is_link ? linked_folders_ : subfolders)
                    .push_back({path, name_in(place.name, name), item.status, art_prefix});
                continue;
            }
            if (listing_.only != nullptr && !listing_.only(name_in(place.name, name))) continue;
            inputs_.add(path, item.status);
            std::string extension = extension_of(item.name);
            if (item.status.kind == FileKind::file) {
                folder.files.push_back(
                    {std::move(path), std::move(name), std::move(extension), item.status.stamp, art_prefix});
                continue;
            }
            const bool is_picture = names_a_picture(extension);
            if (!is_picture && !item.is_link) continue;
            // A link with no extension most likely led to a folder.
            diagnostics_.push_back({.severity = is_picture || extension.empty() ? Severity::error : Severity::warning,
                                    .rule = is_picture || extension.empty() ? Rule::missing_art : Rule::unread_file,
                                    .file = path,
                                    .message = "it is a broken link, or not an ordinary file",
                                    .hint = "restore what it stood for, or leave it out with --exclude"});
        }
        folders_.push_back(std::move(folder));
        // A subfolder that cannot be listed is tried again in its turn, so that faults come in order.
        workers_.for_each(count_of(subfolders),
                          [&](int i) { succeeds([&] { subfolders[i].items = sorted_items(subfolders[i].path); }); });
        for (Subfolder& subfolder : subfolders) enter(std::move(subfolder));
    }

    void add_requested_file(const Path& path, const Stamp& stamp) {
        auto& files = requested_[path.parent_path()];
        ArtFile file = ArtFile::at(path, stamp);
        file.requested = true;
        files[file.name] = file;
        if (tmx::names_a_map(file.extension)) return;
        for (const std::string& extension : companion_extensions()) {
            const ArtFile beside = ArtFile::at(path.parent_path() / (stem_of(path) + "." + extension), {});
            if (is_excluded({}, beside.name) || files.contains(beside.name)) continue;
            if (const std::optional<ArtFile> found = look_for_file(inputs_, beside.path))
                files.emplace(beside.name, *found);
        }
    }

    Listing listing_;
    Inputs& inputs_;
    Workers& workers_;
    Diagnostics& diagnostics_;
    std::vector<ArtFolder> folders_;
    std::vector<Subfolder> linked_folders_;
    std::map<Path, std::map<std::string, ArtFile>> requested_;
    std::map<FileIdentity, std::string> visited_;
};

}  // namespace

ArtFile ArtFile::at(const Path& path, const Stamp& stamp) {
    return {path.generic_string(), normal_name(path.filename().string()), extension_of(path), stamp};
}

std::string ArtFile::below_art() const {
    return art_prefix ? normal_name(std::string_view(path).substr(*art_prefix)) : name;
}

std::uint64_t ArtFile::digest() const {
    if (content) return celmill::digest(below_art(), *content);
    const auto bytes = std::bit_cast<std::array<char, sizeof(Stamp)>>(stamp);
    return celmill::digest({bytes.data(), bytes.size()}, celmill::digest(path, art_prefix.value_or(0)));
}

std::vector<ArtFolder> list_files(std::span<const Path> roots, const Listing& listing, Inputs& inputs, Workers& workers,
                                  Diagnostics& diagnostics) {
    FolderWalker walker(listing, inputs, workers, diagnostics);
    for (const Path& root : roots) attempt(diagnostics, root.generic_string(), [&] { walker.add_root(root); });
    return walker.finish();
}

void wait_for_mtime_tick(std::span<const ArtFolder> folders) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    std::chrono::nanoseconds wait{0};
    for (const ArtFolder& folder : folders) {
        for (const ArtFile& file : folder.files) {
            const std::chrono::nanoseconds changed(file.stamp.changed_ns);
            const std::chrono::nanoseconds tick = changed % 1s == 0s ? 2000ms : file_clock_tick;
            if (changed <= now + tick) wait = std::max(wait, changed + tick - now);
        }
    }
    std::this_thread::sleep_for(wait);
}

std::optional<ArtFile> look_for_file(Inputs& inputs, const Path& path) {
    const FileStatus status = inputs.look_at(path);
    return status.kind == FileKind::file ? std::optional(ArtFile::at(path, status.stamp)) : std::nullopt;
}

}  // namespace celmill

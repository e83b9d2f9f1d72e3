#include "celmill/source/discover.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
#include <utility>

#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/source/file_type.h"

namespace celmill {
namespace {

class Walker {
public:
    Walker(const DiscoverOptions& options, Diagnostics& diagnostics)
        : options_(options), out_(status_of(options.out)), diagnostics_(diagnostics) {}

    void add_root(const std::string& root) {
        const FileStatus status = status_of(root);
        if (status.kind == FileKind::folder) {
            enter(root, {}, status.stamp);
        } else if (status.kind == FileKind::file) {
            add_requested_file(root, status.stamp);
        } else {
            fail(Rule::missing_art,
                 status.kind == FileKind::missing ? "there is no such file or folder"
                                                  : "it is not an ordinary file or folder",
                 "check the path; art is a folder, a picture or an atlas file");
        }
    }

    std::vector<ArtFolder> finish() {
        // Links come last, so that a folder that is reached both ways gets its real name.
        while (!linked_folders_.empty()) {
            for (const Link& link : std::exchange(linked_folders_, {})) enter(link.path, link.name, link.stamp);
        }
        for (auto& [path, files] : requested_) {
            ArtFolder& folder = folders_.emplace_back(ArtFolder{.path = path});
            for (auto& [leaf, file] : files) folder.files.push_back(std::move(file));
        }
        return std::move(folders_);
    }

private:
    struct Link {
        std::string path;
        std::string name;
        Stamp stamp;
    };

    bool is_excluded(std::string_view folder_name, std::string_view leaf) const {
        if (leaf.starts_with('.') || leaf == "__MACOSX") return true;
        return std::ranges::any_of(options_.exclude, [&](std::string_view pattern) {
            if (pattern.ends_with('/')) pattern.remove_suffix(1);
            return glob_matches(pattern, leaf) || glob_matches(pattern, join_path(folder_name, leaf));
        });
    }

    void enter(const std::string& path, const std::string& name, const Stamp& stamp) {
        if (!visited_.emplace(stamp.identity()).second) return;
        std::vector<FolderEntry> entries;
        if (!attempt(diagnostics_, path, [&] { entries = list_folder(path); })) return;
        std::ranges::sort(entries, {}, &FolderEntry::name);

        ArtFolder folder{.path = path, .name = name};
        folder.is_build = std::ranges::find(entries, manifest_name, &FolderEntry::name) != entries.end();
        std::vector<Link> below;
        for (const FolderEntry& entry : entries) {
            std::string leaf = normal_name(entry.name);
            if (is_excluded(name, leaf)) continue;
            std::string entry_path = join_path(path, entry.name);
            if (entry.status.kind == FileKind::file) {
                folder.files.push_back({std::move(entry_path), std::move(leaf), entry.status.stamp});
            } else if (entry.status.kind == FileKind::folder) {
                if (out_.kind == FileKind::folder && entry.status.stamp.same_file(out_.stamp)) continue;
                (entry.is_link ? linked_folders_ : below)
                    .push_back({entry_path, join_path(name, leaf), entry.status.stamp});
            } else if (names_a_picture(type_by_extension(leaf))) {
                diagnostics_.push_back({.rule = Rule::missing_art,
                                        .file = entry_path,
                                        .message = "it is a broken link, or not an ordinary file",
                                        .hint = "restore the picture, or leave it out with --exclude"});
            }
        }
        if (folder.is_build && !name.empty()) return;
        // A build holds the same sprites in several formats. Where it has atlases, they stand for it.
        if (folder.is_build &&
            std::ranges::any_of(folder.files, [](const ArtFile& file) { return file.leaf.ends_with(".png"); })) {
            std::erase_if(folder.files, [](const ArtFile& file) {
                return file.leaf == "pixels.json" || file.leaf.ends_with(".pixels.json");
            });
            below.clear();
        }
        folders_.push_back(std::move(folder));
        for (const Link& child : below) enter(child.path, child.name, child.stamp);
    }

    void add_requested_file(const std::string& path, const Stamp& stamp) {
        const std::string leaf = normal_name(leaf_of(path));
        auto& files = requested_[std::string(parent_of(path))];
        files[leaf] = {.path = path, .leaf = leaf, .stamp = stamp, .requested = true};
        for (const std::string_view extension : {".txt", ".data", ".json", ".xml", ".tsx", ".TXT", ".DATA"}) {
            const std::string beside = std::string(without_extension(path)).append(extension);
            const FileStatus status = status_of(beside);
            const std::string beside_leaf = normal_name(leaf_of(beside));
            if (status.kind != FileKind::file || is_excluded({}, beside_leaf)) continue;
            files.try_emplace(beside_leaf, ArtFile{.path = beside, .leaf = beside_leaf, .stamp = status.stamp});
        }
    }

    const DiscoverOptions& options_;
    FileStatus out_;
    Diagnostics& diagnostics_;
    std::vector<ArtFolder> folders_;
    std::vector<Link> linked_folders_;
    std::map<std::string, std::map<std::string, ArtFile>> requested_;
    std::set<FileIdentity> visited_;
};

}  // namespace

std::uint64_t digest(const ArtFile& file, std::uint64_t seed) {
    const auto stamp = std::bit_cast<std::array<char, sizeof(Stamp)>>(file.stamp);
    return digest({stamp.data(), stamp.size()}, digest(file.path, seed));
}

std::vector<ArtFolder> discover(std::span<const std::string> roots, const DiscoverOptions& options,
                                Diagnostics& diagnostics) {
    Walker walker(options, diagnostics);
    for (const std::string& root : roots) attempt(diagnostics, root, [&] { walker.add_root(root); });
    return walker.finish();
}

}  // namespace celmill

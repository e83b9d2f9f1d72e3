#include "celmill/pipeline/orphans.h"

#include <map>
#include <ranges>
#include <set>

#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/pipeline/marks.h"

namespace celmill {
namespace {

struct AtlasFile {
    std::string build_name;
    std::vector<std::string> pages;
};

std::optional<AtlasFile> read_atlas_file(const FileSystem& files, const Path& path) {
    std::optional<AtlasFile> atlas;
    succeeds([&] {
        const Json root = parse_json(read_text(files, path));
        if (find_member(root, "version") == nullptr || find_member(root, "sprites") == nullptr) return;
        AtlasFile found{find_member(root, "build") != nullptr ? string_at(root, "build")
                                                              : ExportOptions().project_name};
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
        const std::optional<AtlasFile> atlas =
            name.ends_with(".json") ? read_atlas_file(files, below(out, name)) : std::nullopt;
        if (!atlas || atlas->build_name != build_name) continue;
        orphans.push_back({name, true});
        for (const std::string& page : atlas->pages) {
            if (unknown.contains(page)) orphans.push_back({page, true});
        }
    }
}

}  // namespace

std::vector<Orphan> find_orphans(const FileSystem& files, const Path& out, std::string_view build_name,
                                 std::span<const Record> records,
                                 const std::function<bool(const std::string& path, const Stamp&)>& is_known) {
    std::map<std::string_view, std::set<std::string_view>> extensions_by_folder;
    for (const Record& record : records) {
        for (const std::string_view path : std::views::transform(record.outputs, &Output::path))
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

}  // namespace celmill

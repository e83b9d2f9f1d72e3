#include <set>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/import/tiled/map.h"
#include "celmill/plan/plan_group.h"

namespace celmill {
namespace {

/// Says once for a folder that its `maps` are not built.
void note_skipped(std::span<const Path> maps, Diagnostics& diagnostics) {
    if (maps.empty()) return;
    const std::string others = maps.size() > 1 ? fmt::format(", like {} beside it", std::ssize(maps) - 1) : "";
    diagnostics.push_back(note(Rule::unread_file, fmt::format("the map is skipped{}", others),
                               "to build a map, name the file itself as art; or leave it out with --exclude"));
    diagnostics.back().file = maps[0].generic_string();
}

MapFiles read_map_files(const ArtFile& file, Inputs& inputs) {
    MapFiles found{.file = file};
    const auto read_tileset = [&](const Path& path, std::string_view kind) {
        std::optional<ArtFile> tileset = look_for_file(inputs, path);
        if (!tileset) {
            fail(Rule::missing_art, fmt::format("its {} '{}' is not there", kind, path.generic_string()),
                 "put it there, or find it again in Tiled");
        }
        found.tilesets.push_back(std::move(*tileset));
        return read_text_bytes(inputs.files(), path);
    };
    found.map = std::make_shared<const tmx::Map>(
        tmx::parse_map(read_text_bytes(inputs.files(), file.path), file.folder(), read_tileset));
    for (const tmx::Picture& picture : found.map->pictures)
        found.pictures.push_back(look_for_file(inputs, picture.path));
    return found;
}

SpritePlan plan_of_map(MapFiles files, const std::string& name, const PlanContext& context) {
    SpritePlan plan{.name = name,
                    .text = files.file,
                    .linked_texts = std::move(files.tilesets),
                    .origin = {.file = files.file.path, .others = {files.file.path}, .cell_from = CellFrom::atlas},
                    .settings = context.project.resolve(name)};
    const OpenOptions& stated = plan.settings->read.open;
    for (const ArtFile& tileset : plan.linked_texts) plan.origin.others.push_back(tileset.path);
    MapCut cut{.map = files.map};
    for (std::size_t i = 0; i < files.pictures.size(); ++i) {
        std::shared_ptr<PictureFile>& picture = cut.pictures.emplace_back();
        if (!files.pictures[i]) continue;
        const OpenOptions options{.key_color = first_of(files.map->pictures[i].key_color, stated.key_color),
                                  .max_pixels = stated.max_pixels};
        picture = std::make_shared<PictureFile>(context.project.files(), *files.pictures[i], options);
        plan.pictures.push_back({picture});
    }
    plan.cut = std::move(cut);
    return plan;
}

}  // namespace

std::vector<MapFiles> take_maps(std::vector<ArtFolder>& folders, Inputs& inputs, Diagnostics& diagnostics) {
    std::set<FileIdentity> named;  // each may also be listed with its folder
    for (const ArtFolder& folder : folders) {
        for (const ArtFile& file : folder.files) {
            if (file.requested) named.insert(file.stamp.identity());
        }
    }
    std::vector<MapFiles> maps;
    for (ArtFolder& folder : folders) {
        std::vector<Path> skipped;
        std::erase_if(folder.files, [&](const ArtFile& file) {
            const bool may_be_map = file.extension == "json" || tmx::names_a_map(file.extension);
            if (!may_be_map || !tmx::is_map_file(inputs.files(), file.path, file.requested)) return false;
            if (file.requested) {
                attempt(diagnostics, file.path, [&] { maps.push_back(read_map_files(file, inputs)); });
            } else if (!named.contains(file.stamp.identity())) {
                skipped.emplace_back(file.path);
            }
            return true;
        });
        note_skipped(skipped, diagnostics);
    }
    std::set<FileIdentity> taken;
    for (const MapFiles& map : maps) {
        for (const ArtFile& tileset : map.tilesets) taken.insert(tileset.stamp.identity());
        for (const std::optional<ArtFile>& picture : map.pictures) {
            if (picture) taken.insert(picture->stamp.identity());
        }
    }
    for (ArtFolder& folder : folders) {
        std::erase_if(folder.files,
                      [&](const ArtFile& file) { return !file.requested && taken.contains(file.stamp.identity()); });
    }
    return maps;
}

void plan_maps(std::vector<MapFiles> maps, const PlanContext& context, Plans& plans) {
    for (MapFiles& files : maps) {
        const std::string name(files.file.stem());
        plans.known_names.push_back(name);
        if (context.is_wanted(name)) plans.sprites.push_back(plan_of_map(std::move(files), name, context));
    }
}

}  // namespace celmill

#pragma once

#include "celmill/plan/plan.h"

namespace celmill {

/// A map, with the files that it names.
struct MapFiles {
    ArtFile file;
    std::shared_ptr<const tmx::Map> map;
    std::vector<ArtFile> tilesets;
    std::vector<std::optional<ArtFile>> pictures;  ///< one for each of the map's; none if it is not there
};

/// By its extension; for a .json, by its keys.
bool is_map_file(const FileSystem& files, const Path& path, bool is_named);

/// Reads the maps that were named as art, and adds what they name to `inputs`. It takes all maps out of `folders`, with
/// those of their tilesets and pictures that were not named themselves.
std::vector<MapFiles> take_maps(std::vector<ArtFolder>& folders, Inputs& inputs, Diagnostics& diagnostics);

/// Adds a sprite for each map, and keeps the plans sorted. It opens no picture.
void plan_maps(std::vector<MapFiles> maps, const PlanContext& context, Plans& plans);

}  // namespace celmill

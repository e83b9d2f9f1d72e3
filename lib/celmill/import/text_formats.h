#pragma once

#include "celmill/import/atlas_file.h"
#include "celmill/import/text_file.h"

/// The functions in the table of text importers. `may_be_X` is a quick look for the format's signature, in a file or
/// its start. `read_X` returns nothing for a document that proves to be something else.
namespace celmill::readers {

bool may_be_own_atlas(const TextFile& file);
std::optional<AtlasFile> read_own_atlas(const TextFile& file, Diagnostics& diagnostics);

/// Adds to a libGDX atlas the timing, geometry and scale that celmill wrote beside it. False for any other file.
bool add_timing_file(const TextFile& file, AtlasFile& atlas);

bool may_be_animate_spritemap(const TextFile& file);
std::optional<AtlasFile> read_animate_spritemap(const TextFile& file, Diagnostics& diagnostics);

bool may_be_packer_json(const TextFile& file);
std::optional<AtlasFile> read_packer_json(const TextFile& file, Diagnostics& diagnostics);

/// Makes sprites of the regions of `atlas`, where Aseprite's tags, slices or frame names call for it. If the export has
/// tags or slices and makes several, the whole export comes first, unnamed, and then each named sprite in it.
void read_aseprite_meta(const Json& meta, AtlasFile& atlas, Diagnostics& diagnostics);

bool may_be_easel_json(const TextFile& file);
std::optional<AtlasFile> read_easel_json(const TextFile& file, Diagnostics& diagnostics);

bool may_be_pixel_strings(const TextFile& file);
std::optional<AtlasFile> read_pixel_strings(const TextFile& file, Diagnostics& diagnostics);

bool may_be_texture_atlas(const TextFile& file);
std::optional<AtlasFile> read_texture_atlas(const TextFile& file, Diagnostics& diagnostics);

bool may_be_cocos_plist(const TextFile& file);
std::optional<AtlasFile> read_cocos_plist(const TextFile& file, Diagnostics& diagnostics);

bool may_be_libgdx_atlas(const TextFile& file);
std::optional<AtlasFile> read_libgdx_atlas(const TextFile& file, Diagnostics& diagnostics);

bool may_be_tileset(const TextFile& file);
bool may_be_json_tileset(const TextFile& file);
std::optional<AtlasFile> read_tileset(const TextFile& file, Diagnostics& diagnostics);

bool may_be_bmfont(const TextFile& file);
std::optional<AtlasFile> read_bmfont(const TextFile& file, Diagnostics& diagnostics);

bool may_be_bdf(const TextFile& file);
std::optional<AtlasFile> read_bdf(const TextFile& file, Diagnostics& diagnostics);

bool may_be_rect_list(const TextFile& file);
std::optional<AtlasFile> read_rect_list(const TextFile& file, Diagnostics& diagnostics);

}  // namespace celmill::readers

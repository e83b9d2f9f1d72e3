#pragma once

#include "celmill/base/diagnostic.h"
#include "celmill/base/json_fwd.h"
#include "celmill/import/description/description.h"

/// The parts of `read_packer_json` that are particular to one program.
namespace celmill::description {

/// Makes sprites of the regions of `atlas`, where Aseprite's tags, slices or frame names call for it. If it makes
/// several, they have names, and come after one with none that holds them all.
void read_aseprite_meta(const Json& meta, Description& atlas, Diagnostics& diagnostics);

/// The data of an EaselJS SpriteSheet, as Zoë, TexturePacker and Adobe Animate write it.
std::optional<Description> read_easel_json(const Json& root, Diagnostics& diagnostics);

/// The spritemap of an Adobe Animate texture atlas.
std::optional<Description> read_animate_spritemap(const Json& root, Diagnostics& diagnostics);

}  // namespace celmill::description

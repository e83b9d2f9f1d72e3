#pragma once

#include "celmill/base/json_fwd.h"
#include "celmill/export/job.h"

/// What the formats for game engines share.
namespace celmill {

/// "hero/3". Engines keep the frames of all their atlases in one cache.
std::string frame_key(const Sprite& sprite, int frame);

/// "hero/walk", or "hero" for the default. Engines keep animations in one table, so the key is claimed for `format`.
std::string claim_animation_key(const Sprite& sprite, const Animation& animation, std::string_view format,
                                Exported& exported);

/// A file's name for a loader that fetches it. Only what a URL would misread is escaped, since other tools open it as
/// is.
std::string fetched_name(std::string_view file);

/// Adds TexturePacker's frame, rotated, trimmed, spriteSourceSize and sourceSize to `json`.
void add_packer_frame(Json& json, const Placement& placement, Size full);

/// The pivot as fractions of the frame.
Json pivot_fractions(Point pivot, Size size);

/// The pivots and boxes of the sprites that have any, by name; and under "frames" those of each frame, if they differ.
Json geometry_json(SpriteList sprites);

}  // namespace celmill

#pragma once

#include <optional>
#include <vector>

#include "celmill/atlas/atlas.h"
#include "celmill/base/json_fwd.h"
#include "celmill/export/job.h"

/// What the formats for game engines share.
namespace celmill {

/// "hero/3", or as `--frame-key` says.
std::string frame_key(const Sprite& sprite, int frame);

/// Whether `--frame-key` names any of the job's frames. If not, no two have one key.
bool has_stated_frame_keys(const Job& job);

/// Throws an `Error` if two frames of the job have one key.
void check_frame_keys(const Job& job);

/// "hero/walk", or "hero" for the default; or as `--animation-key` says.
std::string animation_key(const Sprite& sprite, const Animation& animation);

/// The same. Engines keep animations in one table, so the key is claimed for `format`.
std::string claim_animation_key(const Sprite& sprite, const Animation& animation, std::string_view format,
                                Exported& exported);

/// A file's name for a loader that fetches it. Other tools use the name as a path, so only % and # are escaped.
std::string fetched_name(std::string_view file);

/// Adds TexturePacker's frame, rotated, trimmed, spriteSourceSize and sourceSize to `json`.
void add_packer_frame(Json& json, const Placement& placement, Size full);

/// The pivot as fractions of the frame.
Json pivot_fractions(Point pivot, Size size);

/// The pivots and boxes of the sprites that have any, by name; and under "frames" those of each frame, if they differ.
Json geometry_json(SpriteList sprites);

/// One cycle for a format whose frames all last the same: ping-pong and holds become repeats.
struct EvenSteps {
    std::vector<int> frames;
    std::vector<Event> events;  ///< their entries are indexes into `frames`
    double fps = 0;
};

/// The longest list of frames that an engine's animation is unrolled to.
inline constexpr int most_even_steps = 4'096;

/// The steps are exact if that takes at most `most_steps`, or no repeats at all. Otherwise the holds are rounded,
/// keeping the length of the cycle, with a warning that names `format`.
EvenSteps even_steps(const Sprite& sprite, const Animation& animation, int most_steps, std::string_view format,
                     Diagnostics& diagnostics);

/// A 9-slice is a box NAME that covers the whole frame. Returns its box NAME + `part`: ".center", or ".content" for
/// where the content goes.
std::optional<Rect> nine_slice_part(const Sprite& sprite, int frame, const char* part);

/// Whether any frame has a 9-slice.
bool has_nine_slice(const Sprite& sprite);

}  // namespace celmill

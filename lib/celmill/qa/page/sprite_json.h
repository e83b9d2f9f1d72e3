#pragma once

#include <optional>
#include <span>

#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/qa/page/resources.h"
#include "celmill/qa/qa_options.h"
#include "celmill/sprite/sprite.h"

/// Sprites as the pages take them. lib/web/shared/types.js declares the same shapes.
namespace celmill {

/// A refresh rate and a player; none for ideal timing.
using Screen = std::optional<Refresh>;

/// Encodes the frames a block at a time, so that neither this nor a browser holds all of a long clip.
Json page_frames_json(const Frames& frames, PageResources& resources, Workers& workers);

/// The sprite's frames, files, pivots and boxes, and its animations with their times on each of `screens`.
Json page_sprite_json(const Sprite& sprite, std::span<const Screen> screens, PageResources& resources,
                      Workers& workers);

}  // namespace celmill

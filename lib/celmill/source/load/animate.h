#pragma once

#include "celmill/source/art_metadata.h"
#include "celmill/source/read_options.h"

namespace celmill {

/// Gives the sprite, which has its frames, the animations that its art and its settings state.
/// Throws an `Error` for one that it cannot play.
void animate(Sprite& sprite, ArtMetadata art, const ReadOptions& options, Diagnostics& diagnostics);

/// How many frames those animations need, so that blank cells up to there are kept.
int frames_played(const ArtMetadata& art, const ReadOptions& options);

}  // namespace celmill

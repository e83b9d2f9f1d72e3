#pragma once

#include "celmill/config/read_options.h"
#include "celmill/import/art_metadata.h"

namespace celmill {

/// A mirror image that an animation plays.
struct FlippedFrame {
    int original = 0;
    Flip flip = Flip::x;
};

/// Gives the sprite, which has its frames, the animations that its art and its settings state, and returns the frames
/// that must be added after its own. Throws an `Error` for an animation that it cannot play.
std::vector<FlippedFrame> animate(Sprite& sprite, ArtMetadata art, const ReadOptions& options,
                                  Diagnostics& diagnostics);

/// How many frames the stated animations need of a sheet of so many columns, so that blank cells up to there are kept.
int frames_played(const ArtMetadata& art, const ReadOptions& options, int columns);

}  // namespace celmill

#pragma once

#include "celmill/config/read_options.h"
#include "celmill/load/animate.h"

namespace celmill {

/// The size that the scale and the fit give a frame.
Size scaled_and_fitted(Size size, const ReadOptions& options);

/// Applies the scale and the fit alone.
void scale_frames(Sprite& sprite, const ReadOptions& options);

/// Crops, scales, adds `flips`, turns, mirrors, and applies the canvas and the background, in that order. The pivot and
/// the boxes follow, those of the settings too.
void reshape(Sprite& sprite, const std::vector<FlippedFrame>& flips, const ReadOptions& options, Workers& workers);

/// Carries out `--frame-key` and `--animation-key`. A frame takes the name of the first animation that plays it, and an
/// animation the values of its first frame.
void add_keys(Sprite& sprite, const ReadOptions& options);

/// Leaves out the unplayed and the repeated frames, as far as the options ask, and renumbers the rest.
/// Tiles and glyphs all stay, with a note. The numbers are then final, so it adds the keys.
void leave_out_frames(Sprite& sprite, const ReadOptions& options, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

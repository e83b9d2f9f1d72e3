#pragma once

#include "celmill/config/read_options.h"
#include "celmill/import/art_metadata.h"
#include "celmill/plan/sprite_plan.h"
#include "celmill/sprite/sprite.h"

/// The steps of `load_sprite`, in their order. A map takes only the last.
namespace celmill {

/// Frames as the art has them, which may differ in size.
struct UnevenFrames {
    std::vector<Size> sizes;
    Frames::Reader read;
    bool sizes_may_differ = false;  ///< so padding them needs no warning
    std::vector<std::pair<std::string, Frames::Reader>> companions;
};

/// The frames that the plan's cut gives. `origin` gets the place of each, and the grid.
/// Throws an `Error` if a grid does not fit its sheet.
UnevenFrames cut_frames(const SpritePlan& plan, Origin& origin, Workers& workers, Diagnostics& diagnostics);

/// Gives the sprite its frames. Those of unequal size are brought to the largest, by the anchor, with a warning.
void pad_frames(Sprite& sprite, UnevenFrames frames, const ReadOptions& options, Diagnostics& diagnostics);

/// Gives `sprite` the frames of the parts, at one scale and padded to one size, with their pivots and boxes. With a
/// name in `animations` for each part, returns their animations under those names.
ArtMetadata join_parts(Sprite& sprite, std::vector<Sprite> parts, std::span<const std::string> animations,
                       const ReadOptions& options, Diagnostics& diagnostics);

/// Makes the cut frames a font's glyphs: clears an opaque picture's paper, and leaves out the frames of no character.
/// Returns the font, in the pixels of those frames. Throws an `Error` if it is not known which character each one is.
Font choose_glyphs(Sprite& sprite, const SpritePlan& plan, Diagnostics& diagnostics);

/// Gives the sprite its font, once the frames that were of the size `drawn` have their last size. It moves proportional
/// glyphs to their left edges.
void measure_glyphs(Sprite& sprite, Font font, Size drawn, const ReadOptions& options, Workers& workers);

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

/// The size that the scale and the fit give a frame.
Size scaled_and_fitted(Size size, const ReadOptions& options);

/// Applies the scale and the fit alone.
void scale_frames(Sprite& sprite, const ReadOptions& options);

/// Crops, scales, adds `flips`, turns, mirrors, and applies the canvas and the background, in that order. The pivot and
/// the boxes follow, those of the settings too.
void reshape(Sprite& sprite, const std::vector<FlippedFrame>& flips, const ReadOptions& options, Workers& workers);

/// Leaves out the unplayed and the repeated frames, as far as the options ask, and renumbers the rest.
/// Tiles and glyphs all stay, with a note.
void leave_out_frames(Sprite& sprite, const ReadOptions& options, Workers& workers, Diagnostics& diagnostics);

/// Carries out `--frame-key` and `--animation-key`. A frame takes the name of the first animation that plays it, and an
/// animation the values of its first frame.
void add_keys(Sprite& sprite, const ReadOptions& options);

/// The sprite of a plan with a `MapCut`. Its frames are the tiles that are seen, each picture once.
Sprite load_map(const SpritePlan& plan, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

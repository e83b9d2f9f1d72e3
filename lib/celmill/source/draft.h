#pragma once

#include <optional>
#include <vector>

#include "celmill/source/read_options.h"
#include "celmill/source/tag.h"

namespace celmill {

/// Pixels, and where they came from. Copies share the pixels.
struct DraftFrame {
    ImageView pixels;
    std::shared_ptr<const Image> owner;
    std::string file;
    std::optional<Rect> rect;

    static DraftFrame of(Image image) {
        Frame frame = Frame::of(std::move(image));
        return {.pixels = frame.pixels, .owner = std::move(frame.owner)};
    }

    /// The part `area` of this frame, which is taken to be a sheet.
    DraftFrame cut(Rect area) const { return {pixels.part(area), owner, file, area}; }

    /// The same frame with other pixels.
    DraftFrame with(Image image) const {
        Frame frame = Frame::of(std::move(image));
        return {frame.pixels, std::move(frame.owner), file, rect};
    }
};

/// A sprite as its art gives it, before the settings have their say. Its frames may differ in size, and it may
/// have no animation yet.
struct Draft {
    Sprite sprite;
    std::vector<DraftFrame> frames;
    std::vector<Delay> delays;  ///< one for each frame, if the art times them
    std::optional<Rate> rate;   ///< if the art gives one for all
    int plays = 0;              ///< of an animation of all the frames; 0 is for ever

    Size size() const { return frames.front().pixels.size(); }
};

/// Adds an animation for each tag, timed by the draft's delays.
void add_tags(Draft& draft, std::span<const Tag> tags, Diagnostics& diagnostics);

/// How many frames the settings' animations need, so that blank cells up to there are kept.
int frames_needed(const ReadOptions& options);

/// Pads, scales and animates the draft.
Sprite finish(Draft draft, const ReadOptions& options, Diagnostics& diagnostics);

}  // namespace celmill

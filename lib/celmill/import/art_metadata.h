#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/limits.h"
#include "celmill/image/clip.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// A run of frames that Aseprite plays, as its files and its JSON both state it.
struct Tag {
    std::string name;
    int first = 0;
    int last = 0;
    bool reversed = false;
    bool pingpong = false;
    int passes = 0;

    int length() const { return last - first + 1; }
};

/// What art says of how its frames are played and placed, before any setting.
struct ArtMetadata {
    std::vector<Animation> animations;
    std::vector<Tag> tags;
    std::vector<Delay> delays;  ///< one for each frame, if the art times them
    std::optional<Rate> rate;   ///< if the art gives one for all
    int plays = 0;              ///< of an animation of all the frames; 0 is for ever
    bool states_plays = false;  ///< as a GIF does; a document has no such count
    std::optional<Point> pivot;
    std::vector<Box> boxes;
    std::vector<FrameGeometry> frame_geometry;  ///< empty, or one for each frame
    std::optional<SpriteKind> kind;
    std::shared_ptr<const Font> font;  ///< if the art places its own glyphs
};

/// The settings that change what a picture file decodes to.
struct OpenOptions {
    std::vector<std::string> layers;
    std::optional<Rgba> key_color;
    std::optional<Rect> region;  ///< the part that stands for the whole picture
    bool premultiplied = false;  ///< the file's colours are, and are to be made straight
    std::int64_t max_pixels = limits::default_pixels;

    bool operator==(const OpenOptions&) const = default;
};

/// All that a picture file says. Its pixels are decoded when they are asked for.
struct OpenedPicture {
    Clip clip;
    bool is_document = false;  ///< an editor's own file, whose one frame is no sheet unless a setting says so
    ArtMetadata metadata;      ///< its tags, pivot and boxes
    Diagnostics diagnostics;
};

}  // namespace celmill

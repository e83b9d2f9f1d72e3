#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "celmill/image/image.h"
#include "celmill/sprite/animation.h"

namespace celmill {

/// Pixels, and where they came from. Copies share the pixels.
struct Frame {
    ImageView pixels;
    std::shared_ptr<const Image> owner;  ///< keeps `pixels` alive
    std::string file;
    std::optional<Rect> rect;  ///< its place in a sheet or an atlas

    /// A frame that is all of `image`.
    static Frame of(Image image, std::string file = {});

    /// The part `area` of this frame, which is taken to be a sheet.
    Frame cut(Rect area) const { return {pixels.part(area), owner, file, area}; }

    /// The same frame with other pixels.
    Frame with(Image image) const;
};

/// A named rectangle in a frame: a hitbox, or the centre of a 9-slice.
struct Box {
    std::string name;
    Rect rect;

    bool operator==(const Box&) const = default;
};

/// What told celmill the size of a sprite's frames.
enum class CellFrom : std::uint8_t { single, series, setting, sidecar, name, pixels, file, atlas };

constexpr auto choice_names(CellFrom /*tag*/) {
    return std::to_array<std::string_view>(
        {"single", "series", "setting", "sidecar", "name", "pixels", "file", "atlas"});
}

/// How a sheet is cut. The margin is on all four sides; the spacing is between cells.
struct Grid {
    Size cell;
    int margin = 0;
    int spacing = 0;

    auto operator<=>(const Grid&) const = default;
};

/// "16x16", or "16x16, margin 1, spacing 2".
std::string to_text(const Grid& grid);

/// What detection made of a picture.
struct Guess {
    int confidence = 0;  ///< percent
    std::string reason;
    std::vector<Grid> candidates;  ///< the choice, then its rivals
};

/// How a sprite was read.
struct Origin {
    std::string file;                 ///< the one to name in a message about the whole sprite
    std::vector<std::string> others;  ///< what else was read, besides the frames' files
    std::vector<std::string> passed_over;
    CellFrom cell_from = CellFrom::single;
    Grid grid;        ///< before any scaling
    int columns = 0;  ///< of its sheet; 0 if it had none
    std::optional<Guess> guess;
    bool timed = false;     ///< the art or a setting gives its frames an order in time, so it is surely an animation
    bool dark_ink = false;  ///< the art says that its dark pixels are the lit ones
};

/// Frames of one size, and the animations that play them.
struct Sprite {
    std::string name;
    std::vector<Frame> frames;
    std::vector<Animation> animations;
    std::optional<Point> pivot;
    std::vector<Box> boxes;
    Origin origin;
    /// Set for a long clip that is only being turned into device bytes. Its frames after the first then have a size
    /// but no pixels: this decodes one, and throws an `Error` if it is damaged or unlike the first.
    std::function<Image(int index)> decode;

    /// A frame with its pixels, even if `decode` is set.
    Frame frame(int index) const { return decode && index > 0 ? Frame::of(decode(index)) : frames[index]; }

    Size size() const { return frames.front().pixels.size(); }

    /// Every file that it was read from, each once.
    std::vector<std::string> files() const;

    /// `diagnostic`, pointed at this sprite, or at one of its frames and that frame's file.
    Diagnostic about(Diagnostic diagnostic, std::optional<int> frame = {}) const;
};

/// The frames that no animation plays.
std::vector<int> unplayed_frames(const Sprite& sprite);

/// The sprite's name, `separator` and the animation's; or the sprite's alone for the default animation.
std::string full_name(const Sprite& sprite, const Animation& animation, char separator);

/// A sprite's name as one part of a path: `/` becomes `_`, as does whatever a file system may refuse.
std::string file_stem(std::string_view name);

/// The stem for one animation's own file: "hero_walk", or the bare "hero" for the default.
std::string file_stem(const Sprite& sprite, const Animation& animation);

}  // namespace celmill

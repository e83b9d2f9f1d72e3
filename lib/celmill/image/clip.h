#pragma once

#include <cstdint>
#include <vector>

#include "celmill/image/image.h"

namespace celmill {

/// How long a picture shows: `num / den` seconds.
struct Delay {
    std::int64_t num = 0;
    std::int64_t den = 1;

    bool operator==(const Delay&) const = default;
};

/// Browsers show a delay of 10 ms or less for 100 ms, and artists tune their files to that.
constexpr Delay as_browsers_play(Delay stored) {
    return stored.num * 100 <= stored.den ? Delay{1, 10} : stored;
}

/// What an image file holds: one picture, or the composed frames of an animation.
struct Clip {
    std::vector<Image> frames;
    std::vector<Delay> delays;  ///< one for each frame of an animation
    int plays = 0;              ///< 0 is for ever
};

/// One frame of an animation to encode.
struct Shown {
    ImageView image;
    Delay delay;
};

/// The picture that the frames of a GIF or an APNG are drawn on, one after another.
class Canvas {
public:
    /// What happens to a frame's area before the next frame is drawn.
    enum class Disposal : std::uint8_t { keep, clear, restore };
    enum class Blend : std::uint8_t { replace, over };

    explicit Canvas(Size size) : image_(size) {}

    /// Draws `patch`, and returns the picture that then shows.
    Image show(ImageView patch, Point at, Blend blend, Disposal disposal) {
        const Image before = disposal == Disposal::restore ? Image::copy_of(image_) : Image();
        blend == Blend::over ? image_.draw(patch, at) : image_.paste(patch, at);
        Image shown = Image::copy_of(image_);
        if (disposal == Disposal::clear) image_.fill(Rect::at(at, patch.size()), {});
        if (disposal == Disposal::restore) image_.paste(before, {});
        return shown;
    }

private:
    Image image_;
};

}  // namespace celmill

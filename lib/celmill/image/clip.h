#pragma once

#include <cstdint>
#include <functional>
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

/// An opened image file: one picture, or the composed frames of an animation. Copies share the file's bytes.
struct Clip {
    Size size;
    int count = 1;
    std::vector<Delay> delays;  ///< one for each frame of an animation
    int plays = 0;              ///< 0 is for ever

    /// For any thread, any index and any number of times. Throws an `Error` if the pixel data is damaged.
    std::function<Image(int index)> decode;

    /// Of an indexed file, or of its first frame, in the file's order. A clear entry is all zeros.
    std::vector<Rgba> palette;
};

/// One stored frame of a GIF, an APNG or a WebP: an area that is drawn on what the frames before it left.
struct Patch {
    enum class Blend : std::uint8_t { replace, over };
    /// What happens to the area before the next patch is drawn.
    enum class Disposal : std::uint8_t { keep, clear, restore };

    Rect area;
    Blend blend = Blend::replace;
    Disposal disposal = Disposal::keep;
};

/// A thread-safe function that gives the picture which shows once a patch is drawn. It keeps a bounded number of
/// pictures: going forwards decodes each of n patches once, and going backwards about log n times.
std::function<Image(int index)> compose(Size size, std::vector<Patch> patches,
                                        std::function<Image(int index)> decode_patch);

}  // namespace celmill

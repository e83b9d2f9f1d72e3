#pragma once

#include <span>
#include <vector>

#include "celmill/device/bitmap.h"
#include "celmill/device/device_options.h"

namespace celmill {

/// One frame on its way through error diffusion.
struct ShadedFrame {
    Bitmap levels;  ///< tones from 0 to 255 before, and levels after; 0 where it is clear
    Bitmap mask;
};

/// Error diffusion that does not flicker. It remembers the level that each tone first got at each pixel. A later frame
/// with that tone there takes the same level, and passes on the error.
class Diffusion {
public:
    /// `dither` is floyd or atkinson.
    Diffusion(Size size, int frame_count, Dither dither, int top_level);

    /// How many frames each call of `diffuse` but the last must take.
    int batch_frames() const { return batch_frames_; }

    /// Takes the next frames, in order.
    void diffuse(std::span<ShadedFrame> frames);

private:
    void diffuse_row(ShadedFrame& frame, int y, std::span<std::int16_t> errors, std::uint8_t* known) const;

    Size size_;
    Dither dither_;
    int top_level_;
    int batch_frames_;
    bool is_one_batch_;
    std::vector<std::uint8_t> known_;  ///< 256 levels for each pixel; for one row alone if `is_one_batch_`
};

}  // namespace celmill

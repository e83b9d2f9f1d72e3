#pragma once

#include <functional>
#include <span>

#include "celmill/base/bytes.h"
#include "celmill/base/files.h"
#include "celmill/image/clip.h"
#include "celmill/image/frames.h"

namespace celmill {

bool is_png(ByteView start);
Size png_size(ByteView start);

/// Opens any PNG; an APNG is composed as a browser does it. Checksums are verified; colour profiles are ignored.
Clip open_png(FileBytes file, std::int64_t max_pixels);

/// Loses nothing. Up to 256 colours make an indexed file. No colour or time chunks are written.
Bytes encode_png(ImageView image);

/// The same pixels in the smallest file that it can find, which takes some tens of times as long.
Bytes encode_optimized_png(ImageView image, Workers& workers);

/// A picture that is made a band of rows at a time, so that it is never held whole.
struct BandedImage {
    Size size;
    bool surely_has_alpha = false;  ///< saves a pass that finds a clear pixel only near the end

    /// Some rows from `y` down, valid until the next call. The calls go down the picture, and may start again at 0.
    std::function<ImageView(int y)> band_at;
};

/// As `encode_png` of a whole image. Besides a band and the file, it holds a byte for each indexed pixel, or up to 16
/// MiB of truecolour.
Bytes encode_png(const BandedImage& image, Workers& workers);

/// There is a delay for each frame, whose terms fit 16 bits. Each frame is asked for once.
Bytes encode_apng(const Frames& frames, std::span<const Delay> delays, int plays, Workers& workers);

}  // namespace celmill

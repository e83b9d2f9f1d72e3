#pragma once

#include <functional>

#include "celmill/device/bitmap.h"
#include "celmill/device/device_options.h"
#include "celmill/image/reduce_colours.h"

namespace celmill {

/// The colours that the options leave a sprite: its own, `--colors` of them, or those of `--palette` that it uses.
ChosenColours colours_for_device(const Frames& frames, const DeviceOptions& options, ColourDepth depth,
                                 Workers& workers);

/// Turns each frame into indexes of `chosen`, and hands it to `take`, from any thread and in any order.
/// Whatever the dither, a pixel that keeps its colour from one frame to the next keeps its index.
void index_frames(const Frames& frames, const ChosenColours& chosen, ColourDepth depth, Dither dither, Workers& workers,
                  const std::function<void(int frame, const Bitmap& indexes)>& take);

Image to_image(const Bitmap& indexes, std::span<const Rgba> colours);

}  // namespace celmill

#pragma once

#include <functional>

#include "celmill/device/bitmap.h"
#include "celmill/device/device_options.h"
#include "celmill/image/reduce_colours.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// The colours that the options leave a sprite: its file's palette, its own colours, `--colors` of them, or those of
/// `--palette` that it uses.
ChosenColours colours_for_device(const Sprite& sprite, const DeviceOptions& options, ColourDepth depth,
                                 Workers& workers);

/// Turns each frame into indexes of `chosen`, and hands it to `take`, from any thread and in any order.
/// Whatever the dither, a pixel that keeps its colour from one frame to the next keeps its index.
void index_frames(const Frames& frames, const ChosenColours& chosen, ColourDepth depth, Dither dither, Workers& workers,
                  const std::function<void(int frame, const Bitmap& indexes)>& take);

/// The same with all the colours of RGB565. Each pixel keeps the alpha that `depth` gives it.
void dither_to_rgb565(const Frames& frames, ColourDepth depth, Dither dither, Workers& workers,
                      const std::function<void(int frame, ImageView dithered)>& take);

}  // namespace celmill

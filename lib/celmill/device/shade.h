#pragma once

#include <functional>

#include "celmill/base/workers.h"
#include "celmill/device/bitmap.h"
#include "celmill/device/ink.h"

namespace celmill {

/// `mask` may be empty unless the options ask for masks.
using TakeShaded = std::function<void(int frame, const Bitmap& levels, const Bitmap& mask)>;

/// Turns each frame into levels from 0 to `top`, and hands it to `take`, from any thread and in any order.
/// Whatever the dither, and apart from contrast, edges and outlines, a pixel that has one colour in two frames has one
/// level in both.
void shade_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
                  const TakeShaded& take);

/// 1 where the frame is opaque.
Bitmap mask_of(ImageView frame);

}  // namespace celmill

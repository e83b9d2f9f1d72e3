#pragma once

#include <functional>

#include "celmill/base/workers.h"
#include "celmill/device/bitmap.h"
#include "celmill/device/ink.h"

namespace celmill {

/// `mask` may be empty unless the options ask for masks.
using TakeShaded = std::function<void(int frame, const Bitmap& levels, const Bitmap& mask)>;

/// Turns each frame into levels from 0 to `top`, and hands it to `take`, from any thread and in any order.
/// Whatever the dither, and apart from edges and outlines, a pixel that has one colour in two frames has one level in
/// both.
void shade_frames(const Sprite& sprite, const DeviceOptions& options, InkChoice ink, int top, Workers& workers,
                  const TakeShaded& take);

/// 1 where the frame is opaque.
Bitmap mask_of(ImageView frame);

/// The lines inside a figure, which a threshold loses where they part colours of like brightness.
struct InnerDetail {
    int edges = 0;  ///< pixels on an edge between two opaque colours
    int shown = 0;  ///< those at which the level changes too
};

InnerDetail inner_detail(ImageView frame, const Bitmap& levels);

}  // namespace celmill

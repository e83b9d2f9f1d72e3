#pragma once

#include <functional>
#include <optional>
#include <span>

#include "celmill/base/bytes.h"
#include "celmill/image/frames.h"

// What changes from frame to frame, which is all that a GIF or an APNG stores.
namespace celmill {

/// The box around the pixels that differ between two images of one size; empty when there are none.
Rect changed_bounds(ImageView before, ImageView after);

/// `after`, clear where it equals `before`, to be drawn over that. Nothing if a changed pixel is not opaque, or if
/// `after` itself is likely to compress better.
std::optional<Image> changes_alone(ImageView before, ImageView after);

/// Calls `append`, which adds to `file`, for one batch of frames after another. `shown[1]` is frame `first`: a batch
/// comes between its two neighbours, which have no pixels at the ends of the clip. Each frame is asked for once.
void append_in_batches(Bytes& file, const Frames& frames, Workers& workers,
                       const std::function<void(int first, std::span<const Frame> shown)>& append);

}  // namespace celmill

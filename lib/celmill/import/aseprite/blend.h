#pragma once

#include "celmill/image/image.h"

namespace celmill::aseprite {

/// Modes are numbered as the file stores them; 0 is normal.
inline constexpr int blend_mode_count = 19;

/// The mode that blends as `mode` did before Aseprite 1.3.15.1, which corrected Hue and Saturation.
int as_in_old_versions(int mode);

/// Lays `source` on `canvas` as Aseprite's editor does, rounding included. Clips to the canvas.
void blend(Image& canvas, ImageView source, Point at, int mode, int opacity);

/// The product of two values from 0 to 255 that stand for 0 to 1.
int multiply(int a, int b);

}  // namespace celmill::aseprite

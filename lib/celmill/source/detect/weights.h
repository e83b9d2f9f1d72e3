#pragma once

#include "celmill/source/detect/signals.h"

namespace celmill::detect {

/// What one unit of each signal adds to the logarithm of a grid's odds. tests/detection/fit.py writes this file.
// clang-format off
inline constexpr Signals weights{
    -2.36,  // cut
    1.51,   // touched
    0.37,   // clean_luck
    0.73,   // seam
    0.83,   // likeness
    2.70,   // peak
    0.47,   // rhythm
    5.00,   // long_rhythm
    -3.39,  // coarser
    -0.68,  // finer
    1.30,   // centred
    0.08,   // pieces
    -3.46,  // split
    1.58,   // blank
    0.49,   // uneven
    2.05,   // square
    -1.24,  // stretched
    -0.86,  // tiny
    1.06,   // round_size
    0.64,   // whole
    3.05,   // screen
    -2.25,  // gaps
    3.77,   // snug_gaps
    -3.21,  // left_over
};
// clang-format on

}  // namespace celmill::detect

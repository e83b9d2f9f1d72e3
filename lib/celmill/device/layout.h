#pragma once

#include "celmill/base/bytes.h"
#include "celmill/device/shade.h"

namespace celmill {

/// The bytes of one frame. Padding bits are 0. An LVGL frame starts with its palette.
std::size_t frame_bytes(Size size, Layout layout);

/// The 1-bit layout in which a sprite of `layout` keeps its mask.
Layout mask_layout(Layout layout);

/// Packs levels in any layout but the two of colour.
Bytes pack(const Bitmap& bitmap, Layout layout);

/// Packs colours as `rgb565` or `rgb565-be`. Clear pixels are black.
Bytes pack_colour(ImageView frame, Layout layout);

/// The 12 bytes that start an LVGL 9 image file.
Bytes lvgl_file_header(Size size);

}  // namespace celmill

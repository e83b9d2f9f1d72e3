#pragma once

#include "celmill/device/layout.h"

namespace celmill {

/// A byte is 8 pixels of a column, lowest bit on top: left to right, then the next band of 8 rows.
extern const Packer bands;

/// Reads back one frame that `bands` packed.
Bitmap unpack_bands(ByteView frame, Size size);

// Row after row, each padded to whole bytes. The left pixel of a byte is in its high or its low bits.
extern const Packer rows_1_bit_high_first;
extern const Packer rows_1_bit_low_first;
extern const Packer rows_4_bit_high_first;
extern const Packer rows_4_bit_low_first;

/// The same at the fewest bits that hold the colours, in the orders of MicroPython's framebuf: high first, but for 2
/// bits.
extern const IndexPacker index_rows;

// Clear pixels are black.
extern const Packer rgb565_little_endian;
extern const Packer rgb565_big_endian;

/// A byte each of width and height.
Bytes arduboy_header(const Sprite& sprite);

/// A palette, then `rows_1_bit_high_first`.
extern const Packer lvgl_1_bit;

/// The 12 bytes that start an LVGL 9 image file.
Bytes lvgl_file_header(Size size);

/// An array with an `lv_image_dsc_t` for each frame.
std::string lvgl_images(const Sprite& sprite, std::string_view name, std::string_view symbol, std::string_view macro);

}  // namespace celmill

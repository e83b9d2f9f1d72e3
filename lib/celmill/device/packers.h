#pragma once

#include "celmill/device/layout.h"

/// The orders of bytes that the layouts use.
namespace celmill {

/// A byte is 8 pixels of a column, lowest bit on top: left to right, then the next band of 8 rows.
extern const Packer bands;

// Row after row, each padded to whole bytes. The left pixel of a byte is in its high or its low bits.
extern const Packer rows_1_bit_high_first;
extern const Packer rows_1_bit_low_first;
extern const Packer rows_4_bit_high_first;
extern const Packer rows_4_bit_low_first;

/// The same at the fewest bits that hold the colours, in the orders of MicroPython's framebuf: high first, but for 2
/// bits.
const Packer& rows_for_colours(std::size_t colours);
extern const IndexPacker index_rows;

// Clear pixels are black.
extern const Packer rgb565_little_endian;
extern const Packer rgb565_big_endian;

/// A byte each of width and height.
Bytes arduboy_header(const Sprite& sprite);

/// `bands`, with the byte of the mask after each byte of the picture.
extern const IndexPacker bands_plus_mask;

// An `LvglFormat`'s images. But for `lvgl_1_bit`, each is padded to a multiple of 4 bytes.
extern const Packer lvgl_1_bit;
extern const IndexPacker lvgl_index_rows;
extern const Packer lvgl_rgb565_rows;
extern const Packer lvgl_rgb565a8_planes;
extern const Packer lvgl_argb8888_rows;

}  // namespace celmill

#pragma once

#include "celmill/base/bytes.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// One of LVGL 9's colour formats.
struct LvglFormat {
    std::string_view name;  ///< after LV_COLOR_FORMAT_
    int code = 0;
    int bits = 0;  ///< of a pixel; up to 8 are an index of the palette that starts the image
    bool has_alpha_plane = false;

    std::size_t palette_bytes() const { return bits <= 8 ? std::size_t{4} << bits : 0; }
    int stride(int width) const { return divide_up(width * bits, 8); }
    std::size_t image_bytes(Size size) const;

    /// The 12 bytes that start an image file.
    Bytes file_header(Size size) const;

    /// Throws an `Error` if the sprite's rows are too long for that header.
    void check_limits(const Sprite& sprite) const;
};

inline constexpr LvglFormat lvgl_i1{.name = "I1", .code = 0x07, .bits = 1};
inline constexpr LvglFormat lvgl_i2{.name = "I2", .code = 0x08, .bits = 2};
inline constexpr LvglFormat lvgl_i4{.name = "I4", .code = 0x09, .bits = 4};
inline constexpr LvglFormat lvgl_i8{.name = "I8", .code = 0x0A, .bits = 8};
inline constexpr LvglFormat lvgl_argb8888{.name = "ARGB8888", .code = 0x10, .bits = 32};
inline constexpr LvglFormat lvgl_rgb565{.name = "RGB565", .code = 0x12, .bits = 16};
inline constexpr LvglFormat lvgl_rgb565a8{.name = "RGB565A8", .code = 0x14, .bits = 16, .has_alpha_plane = true};

/// The smallest that holds those colours.
const LvglFormat& lvgl_indexed_format(std::span<const Rgba> colours);

}  // namespace celmill

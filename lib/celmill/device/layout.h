#pragma once

#include "celmill/base/bytes.h"
#include "celmill/device/bitmap.h"
#include "celmill/device/device_options.h"
#include "celmill/image/reduce_colours.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// The order of a frame's pixels in bytes. It has the two functions for levels, or the two for colours. Packing
/// fills zeroed memory, and unpacking gives what a screen shows of those bytes.
struct Packer {
    std::size_t (*frame_bytes)(Size size) = nullptr;  ///< padding bits are 0
    int top_level = 1;                                ///< 1 for one bit a pixel, 15 for four
    void (*pack_levels)(const Bitmap& bitmap, std::uint8_t* out) = nullptr;
    void (*pack_colours)(ImageView frame, std::uint8_t* out) = nullptr;
    Bitmap (*unpack_levels)(ByteView frame, Size size) = nullptr;
    Image (*unpack_colours)(ByteView frame, Size size) = nullptr;
    ColourDepth depth = ColourDepth::rgb565;  ///< of `pack_colours`
};

/// The same for a layout whose pixels are indexes of each sprite's own `colours`.
struct IndexPacker {
    std::size_t (*frame_bytes)(Size size, std::span<const Rgba> colours) = nullptr;
    void (*pack)(const Bitmap& indexes, std::span<const Rgba> colours, std::uint8_t* out) = nullptr;
    Bitmap (*unpack)(ByteView frame, Size size, std::span<const Rgba> colours) = nullptr;
    ColourDepth depth = ColourDepth::rgb565;
};

/// The fewest of 1, 2, 4 and 8 bits that tell that many colours apart.
int bits_for_colours(std::size_t colours);

/// What a masked pixel of one bit can be: clear, dark or lit.
inline constexpr std::array masked_colours{Rgba{}, rgb(0x000000), rgb(0xFFFFFF)};

constexpr std::uint8_t masked_index(bool is_lit, bool is_in_mask) {
    return is_lit ? 2 : is_in_mask ? 1 : 0;
}

/// Where a layout keeps which pixels are clear.
enum class Masking : std::uint8_t {
    apart,   ///< in a mask, if the options ask for one
    within,  ///< among its pixels, always
    none,    ///< its driver draws the whole rectangle
};

/// C that draws a frame. {0} is the sprite's symbol, {1} the same in capitals, {2} its width and height, and
/// {3} and {4} each of those.
struct DriverCall {
    std::string_view plain;
    std::string_view masked;  ///< for a sprite with a mask apart, unless `plain` draws that too
    std::string_view library;
};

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

/// The smallest format that holds the colours.
const LvglFormat& lvgl_indexed_format(std::span<const Rgba> colours);

/// A row of the table of layouts: all that celmill knows about one.
struct LayoutInfo {
    std::string_view name;
    std::string_view constant;       ///< in runtime/celmill.h
    const Packer* packer = nullptr;  ///< for a layout with an `index_packer`, of what its screen takes
    const IndexPacker* index_packer = nullptr;
    /// For a 1-bit layout whose driver takes a pixel and its mask together, as an index of `masked_colours`.
    const IndexPacker* masked_packer = nullptr;
    Masking masking = Masking::apart;
    std::string_view mask_layout = "gfx";
    std::string_view framebuf;  ///< MicroPython's name for it; empty if it has none
    bool compresses = false;    ///< the runtime draws it compressed
    bool aligned = false;       ///< a driver reads it as 16-bit words

    /// What comes before the first frame. Throws an `Error` if the sprite is past a limit of the driver.
    Bytes (*data_header)(const Sprite& sprite) = nullptr;
    const LvglFormat& (*lvgl_format)(std::span<const Rgba> colours) = nullptr;  ///< null unless it is for LVGL
    DriverCall call;

    bool is_colour() const { return packer->pack_colours != nullptr; }
};

std::span<const LayoutInfo> layouts();
const LayoutInfo& layout_info(Layout layout);

/// What a screen for that layout is sent to show one picture.
std::size_t screen_bytes(Size screen, Layout layout);

/// The 1-bit layout in which a sprite of `layout` keeps its mask.
Layout mask_layout(Layout layout);

}  // namespace celmill

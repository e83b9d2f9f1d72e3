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
    std::size_t (*frame_bytes)(Size size) = nullptr;
    int top_level = 1;  ///< 1 for one bit a pixel, 15 for four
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

/// C code that a layout adds to a sprite's header.
struct ExtraCode {
    std::string_view suffix;  ///< of the one symbol that it defines
    /// `name` is that symbol, `symbol` is the sprite's, and `macro` is the same in capitals.
    std::string (*write)(const Sprite& sprite, std::string_view name, std::string_view symbol,
                         std::string_view macro) = nullptr;
};

/// A row of the table of layouts: all that celmill knows about one.
struct LayoutInfo {
    std::string_view name;
    std::string_view constant;       ///< in runtime/celmill.h
    const Packer* packer = nullptr;  ///< for a layout with an `index_packer`, of what its screen takes
    const IndexPacker* index_packer = nullptr;
    std::string_view mask_layout = "gfx";
    std::string_view framebuf;  ///< MicroPython's name for it; empty if it has none
    bool compresses = false;    ///< the runtime draws it compressed
    bool aligned = false;       ///< a driver reads it as 16-bit words

    /// What comes before the first frame. Throws an `Error` if the sprite is past a limit of the driver.
    Bytes (*data_header)(const Sprite& sprite) = nullptr;
    Bytes (*bin_frame_header)(Size size) = nullptr;  ///< what comes before each frame in a bin file
    ExtraCode extra_code;
    std::string_view driver_call;  ///< how to draw a frame; {0} is the sprite's symbol, and {1} the same in capitals

    bool is_colour() const { return packer->pack_colours != nullptr; }
};

std::span<const LayoutInfo> layouts();
const LayoutInfo& layout_info(Layout layout);

/// The bytes of one frame, or for an indexed layout of one screenful. Padding bits are 0.
std::size_t frame_bytes(Size size, Layout layout);

/// The 1-bit layout in which a sprite of `layout` keeps its mask.
Layout mask_layout(Layout layout);

}  // namespace celmill

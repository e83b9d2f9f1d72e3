#include "celmill/device/layout.h"

namespace celmill {
namespace {

// Black, then white, as blue, green, red and alpha.
constexpr ByteView lvgl_palette{"\x00\x00\x00\xFF\xFF\xFF\xFF\xFF", 8};

void pack_pages(const Bitmap& bitmap, std::uint8_t* out) {
    const int w = bitmap.size.w;
    for (int y = 0; y < bitmap.size.h; ++y) {
        std::uint8_t* __restrict page = out + static_cast<std::size_t>(y / 8) * w;
        const std::uint8_t* __restrict row = bitmap.row(y);
        const auto bit = static_cast<std::uint8_t>(1 << y % 8);
        for (int x = 0; x < w; ++x) page[x] |= row[x] != 0 ? bit : std::uint8_t{0};
    }
}

void pack_rows(const Bitmap& bitmap, int depth, Endian first_pixel, std::uint8_t* out) {
    for (int y = 0; y < bitmap.size.h; ++y, out += divide_up(bitmap.size.w * depth, 8)) {
        for (int x = 0; x < bitmap.size.w; ++x) {
            const int bit = x * depth % 8;
            out[x * depth / 8] |=
                static_cast<std::uint8_t>(bitmap.row(y)[x] << (first_pixel == Endian::little ? bit : 8 - depth - bit));
        }
    }
}

}  // namespace

std::size_t frame_bytes(Size size, Layout layout) {
    const std::size_t w = size.w;
    switch (layout) {
        case Layout::ssd1306:
        case Layout::arduboy: return w * divide_up(size.h, 8);
        case Layout::gfx:
        case Layout::xbm: return (w + 7) / 8 * size.h;
        case Layout::lvgl: return lvgl_palette.size() + (w + 7) / 8 * size.h;
        case Layout::gray4:
        case Layout::gray4_lsb: return (w + 1) / 2 * size.h;
        default: return 2 * w * size.h;
    }
}

Layout mask_layout(Layout layout) {
    return layout < Layout::lvgl ? layout : Layout::gfx;
}

Bytes pack(const Bitmap& bitmap, Layout layout) {
    Bytes bytes(layout == Layout::lvgl ? lvgl_palette : "");
    const std::size_t start = bytes.size();
    bytes.resize(frame_bytes(bitmap.size, layout));
    std::uint8_t* const out = unsigned_data(bytes) + start;
    if (layout == Layout::ssd1306 || layout == Layout::arduboy) {
        pack_pages(bitmap, out);
    } else {
        const bool left_is_low = layout == Layout::xbm || layout == Layout::gray4_lsb;
        pack_rows(bitmap, is_one_bit(layout) ? 1 : 4, left_is_low ? Endian::little : Endian::big, out);
    }
    return bytes;
}

Bytes pack_colour(ImageView frame, Layout layout) {
    Bytes bytes;
    bytes.reserve(frame_bytes(frame.size(), layout));
    for (int y = 0; y < frame.h(); ++y) {
        for (const Rgba pixel : frame.row(y)) {
            const int value = pixel.opaque() ? (pixel.r >> 3) << 11 | (pixel.g >> 2) << 5 | pixel.b >> 3 : 0;
            append_integer(bytes, value, 2, layout == Layout::rgb565 ? Endian::little : Endian::big);
        }
    }
    return bytes;
}

Bytes lvgl_file_header(Size size) {
    constexpr int magic_and_format = 0x0719;  // the mark 0x19, then I1
    Bytes header;
    for (const int field : {magic_and_format, 0, size.w, size.h, divide_up(size.w, 8), 0})
        append_integer(header, field, 2, Endian::little);
    return header;
}

}  // namespace celmill

#include <algorithm>

#include <fmt/format.h>

#include "celmill/device/layouts/packers.h"

namespace celmill {
namespace {

// Black, then white, as blue, green, red and alpha.
constexpr std::array<std::uint8_t, 8> lvgl_palette{0x00, 0x00, 0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF};

std::size_t lvgl_bytes(Size size) {
    return lvgl_palette.size() + rows_1_bit_high_first.frame_bytes(size);
}

void pack_lvgl(const Bitmap& bitmap, std::uint8_t* out) {
    rows_1_bit_high_first.pack_levels(bitmap, std::ranges::copy(lvgl_palette, out).out);
}

Bitmap unpack_lvgl(ByteView frame, Size size) {
    return rows_1_bit_high_first.unpack_levels(frame.substr(lvgl_palette.size()), size);
}

}  // namespace

const Packer lvgl_1_bit{.frame_bytes = lvgl_bytes, .pack_levels = pack_lvgl, .unpack_levels = unpack_lvgl};

Bytes lvgl_file_header(Size size) {
    constexpr int magic_and_format = 0x0719;  // the mark 0x19, then I1
    Bytes header;
    for (const int field : {magic_and_format, 0, size.w, size.h, divide_up(size.w, 8), 0})
        append_integer(header, field, 2, Endian::little);
    return header;
}

std::string lvgl_images(const Sprite& sprite, std::string_view name, std::string_view symbol, std::string_view macro) {
    std::string code =
        fmt::format("\n#ifdef LV_IMAGE_HEADER_MAGIC\nstatic const lv_image_dsc_t {}[] CELMILL_UNUSED = {{\n", name);
    // Fields go by name, because the reserved ones differ between LVGL's releases.
    for (int frame = 0; frame < sprite.frames.count(); ++frame) {
        code += fmt::format(
            "    {{.header = {{.magic = LV_IMAGE_HEADER_MAGIC, .cf = LV_COLOR_FORMAT_I1, .w = {1}_W, .h = {1}_H, "
            ".stride = {2}}},\n"
            "     .data_size = {1}_FRAME_BYTES, .data = {0}_data + {3} * {1}_FRAME_BYTES}},\n",
            symbol, macro, divide_up(sprite.size().w, 8), frame);
    }
    return code + "};\n#endif\n";
}

}  // namespace celmill

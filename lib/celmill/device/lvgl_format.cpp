#include "celmill/device/lvgl_format.h"

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/device/indexed_data.h"

namespace celmill {

std::size_t LvglFormat::image_bytes(Size size) const {
    return palette_bytes() + static_cast<std::size_t>(stride(size.w)) * size.h + (has_alpha_plane ? size.area() : 0);
}

Bytes LvglFormat::file_header(Size size) const {
    constexpr int magic = 0x19;
    Bytes header;
    for (const int field : {magic | code << 8, 0, size.w, size.h, stride(size.w), 0})
        append_integer(header, field, 2, Endian::little);
    return header;
}

void LvglFormat::check_limits(const Sprite& sprite) const {
    if (stride(sprite.size().w) <= UINT16_MAX) return;
    throw Error(sprite.about({.rule = Rule::too_big,
                              .message = fmt::format("'{}' is {} pixels wide; the limit of LVGL's {} is {}",
                                                     sprite.name, sprite.size().w, name, UINT16_MAX * 8 / bits),
                              .hint = "shrink it with --fit, split it, or use --layout lvgl-indexed"}));
}

const LvglFormat& lvgl_indexed_format(std::span<const Rgba> colours) {
    const int bits = bits_for_colours(colours.size());
    return bits == 1 ? lvgl_i1 : bits == 2 ? lvgl_i2 : bits == 4 ? lvgl_i4 : lvgl_i8;
}

}  // namespace celmill

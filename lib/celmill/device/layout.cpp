#include "celmill/device/layout.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/device/packers.h"

namespace celmill {
namespace {

template <const LvglFormat& Which>
const LvglFormat& always(std::span<const Rgba> /*colours*/) {
    return Which;
}

constexpr DriverCall lvgl_call{.plain = "lv_image_set_src(image, &{0}_images[frame]);",
                               .library = "LVGL 9; include lvgl.h first"};
constexpr DriverCall gray_call{.plain = "celmill_draw_gray(&screen, &{0}_sprite, frame, x, y, 0);"};
constexpr DriverCall paint_call{.plain = "celmill_paint(&canvas, &{0}_sprite, frame, x, y, 0);"};

// The first row is the default. framebuf's HLSB and HMSB mean the opposite of what they seem to.
// clang-format off
constexpr std::array layout_table{
    LayoutInfo{.name = "ssd1306", .constant = "CELMILL_LAYOUT_SSD1306", .packer = &bands,
               .mask_layout = "ssd1306", .framebuf = "MONO_VLSB", .compresses = true,
               .call = {.plain = "celmill_draw(&screen, &{0}_sprite, frame, x, y, 0);"}},
    LayoutInfo{.name = "gfx", .constant = "CELMILL_LAYOUT_GFX", .packer = &rows_1_bit_high_first,
               .framebuf = "MONO_HLSB",
               .call = {.plain = "display.drawBitmap(x, y, {0}_data + frame * {1}_FRAME_BYTES, {2}, 1);",
                        .masked = "display.drawBitmap(x, y, {0}_mask + frame * {1}_MASK_BYTES, {2}, 0);\n"
                                  "display.drawBitmap(x, y, {0}_data + frame * {1}_FRAME_BYTES, {2}, 1);",
                        .library = "Adafruit GFX"}},
    LayoutInfo{.name = "xbm", .constant = "CELMILL_LAYOUT_XBM", .packer = &rows_1_bit_low_first,
               .mask_layout = "xbm", .framebuf = "MONO_HMSB",
               .call = {.plain = "u8g2_SetBitmapMode(&u8g2, 1);\n"
                                 "u8g2_DrawXBMP(&u8g2, x, y, {2}, {0}_data + frame * {1}_FRAME_BYTES);",
                        .masked = "u8g2_SetBitmapMode(&u8g2, 1);\n"
                                  "u8g2_SetDrawColor(&u8g2, 0);\n"
                                  "u8g2_DrawXBMP(&u8g2, x, y, {2}, {0}_mask + frame * {1}_MASK_BYTES);\n"
                                  "u8g2_SetDrawColor(&u8g2, 1);\n"
                                  "u8g2_DrawXBMP(&u8g2, x, y, {2}, {0}_data + frame * {1}_FRAME_BYTES);",
                        .library = "u8g2; in a sketch, write u8g2.getU8g2() for &u8g2"}},
    LayoutInfo{.name = "arduboy", .constant = "CELMILL_LAYOUT_ARDUBOY", .packer = &bands,
               .mask_layout = "arduboy", .data_header = arduboy_header,
               .call = {.plain = "Sprites::drawSelfMasked(x, y, {0}_data, frame);",
                        .masked = "Sprites::drawExternalMask(x, y, {0}_data, {0}_mask, frame, frame);",
                        .library = "Arduboy2"}},
    LayoutInfo{.name = "lvgl", .constant = "CELMILL_LAYOUT_LVGL", .packer = &lvgl_1_bit,
               .masked_packer = &lvgl_index_rows, .lvgl_format = always<lvgl_i1>, .call = lvgl_call},
    LayoutInfo{.name = "gray4", .constant = "CELMILL_LAYOUT_GRAY4", .packer = &rows_4_bit_high_first,
               .framebuf = "GS4_HMSB", .call = gray_call},
    LayoutInfo{.name = "gray4-lsb", .constant = "CELMILL_LAYOUT_GRAY4_LSB", .packer = &rows_4_bit_low_first,
               .call = gray_call},
    LayoutInfo{.name = "rgb565", .constant = "CELMILL_LAYOUT_RGB565", .packer = &rgb565_little_endian,
               .framebuf = "RGB565", .aligned = true,
               .call = {.plain = "tft.drawRGBBitmap(x, y, (const uint16_t *)({0}_data + frame * {1}_FRAME_BYTES), "
                                 "{2});",
                        .masked = "tft.drawRGBBitmap(x, y, (const uint16_t *)({0}_data + frame * {1}_FRAME_BYTES),\n"
                                  "                  {0}_mask + frame * {1}_MASK_BYTES, {2});",
                        .library = "Adafruit GFX"}},
    LayoutInfo{.name = "rgb565-be", .constant = "CELMILL_LAYOUT_RGB565_BE", .packer = &rgb565_big_endian,
               .framebuf = "RGB565", .aligned = true, .call = paint_call},
    LayoutInfo{.name = "indexed", .constant = "CELMILL_LAYOUT_INDEXED", .packer = &rgb565_little_endian,
               .index_packer = &index_rows, .masking = Masking::within, .compresses = true, .call = paint_call},
    LayoutInfo{.name = "lvgl-indexed", .constant = "CELMILL_LAYOUT_LVGL_INDEXED", .packer = &rgb565_little_endian,
               .index_packer = &lvgl_index_rows, .masking = Masking::within, .aligned = true,
               .lvgl_format = lvgl_indexed_format, .call = lvgl_call},
    LayoutInfo{.name = "lvgl-rgb565", .constant = "CELMILL_LAYOUT_LVGL_RGB565", .packer = &lvgl_rgb565_rows,
               .masking = Masking::none, .aligned = true, .lvgl_format = always<lvgl_rgb565>, .call = lvgl_call},
    LayoutInfo{.name = "lvgl-rgb565a8", .constant = "CELMILL_LAYOUT_LVGL_RGB565A8", .packer = &lvgl_rgb565a8_planes,
               .masking = Masking::within, .aligned = true, .lvgl_format = always<lvgl_rgb565a8>, .call = lvgl_call},
    LayoutInfo{.name = "lvgl-argb8888", .constant = "CELMILL_LAYOUT_LVGL_ARGB8888", .packer = &lvgl_argb8888_rows,
               .masking = Masking::within, .aligned = true, .lvgl_format = always<lvgl_argb8888>, .call = lvgl_call},
    LayoutInfo{.name = "arduboy-plus-mask", .constant = "CELMILL_LAYOUT_ARDUBOY_PLUS_MASK", .packer = &bands,
               .masked_packer = &bands_plus_mask, .masking = Masking::within, .data_header = arduboy_header,
               .call = {.plain = "Sprites::drawPlusMask(x, y, {0}_data, frame);", .library = "Arduboy2"}},
};
// clang-format on

constexpr auto layout_names = [] {
    std::array<std::string_view, layout_table.size()> names;
    std::ranges::transform(layout_table, names.begin(), &LayoutInfo::name);
    return names;
}();

}  // namespace

std::span<const LayoutInfo> layouts() {
    return layout_table;
}

std::span<const std::string_view> choice_names(Layout /*tag*/) {
    return layout_names;
}

const LayoutInfo& layout_info(Layout layout) {
    return layout_table[static_cast<std::size_t>(layout)];
}

bool is_one_bit(Layout layout) {
    const LayoutInfo& info = layout_info(layout);
    return !info.is_colour() && info.packer->top_level == 1;
}

std::size_t screen_bytes(Size screen, Layout layout) {
    const LayoutInfo& info = layout_info(layout);
    return (info.is_colour() ? rgb565_big_endian : is_one_bit(layout) ? bands : *info.packer).frame_bytes(screen);
}

Layout mask_layout(Layout layout) {
    return parse_choice<Layout>(layout_info(layout).mask_layout);
}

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

int bits_for_colours(std::size_t colours) {
    return colours <= 2 ? 1 : colours <= 4 ? 2 : colours <= 16 ? 4 : 8;
}

const LvglFormat& lvgl_indexed_format(std::span<const Rgba> colours) {
    const int bits = bits_for_colours(colours.size());
    return bits == 1 ? lvgl_i1 : bits == 2 ? lvgl_i2 : bits == 4 ? lvgl_i4 : lvgl_i8;
}

}  // namespace celmill

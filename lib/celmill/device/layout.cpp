#include "celmill/device/layout.h"

#include <algorithm>
#include <array>

#include "celmill/device/layouts/packers.h"

namespace celmill {
namespace {

// The first row is the default. framebuf's HLSB and HMSB mean the opposite of what they seem to.
// clang-format off
constexpr std::array layout_table{
    LayoutInfo{.name = "ssd1306", .constant = "CELMILL_LAYOUT_SSD1306", .packer = &bands,
               .mask_layout = "ssd1306", .framebuf = "MONO_VLSB", .compresses = true,
               .driver_call = "celmill_draw(&screen, &{0}_sprite, frame, x, y, 0);"},
    LayoutInfo{.name = "gfx", .constant = "CELMILL_LAYOUT_GFX", .packer = &rows_1_bit_high_first,
               .framebuf = "MONO_HLSB",
               .driver_call = "display.drawBitmap(x, y, {0}_data + frame * {1}_FRAME_BYTES, {1}_W, {1}_H, 1);  "
                              "(Adafruit GFX)"},
    LayoutInfo{.name = "xbm", .constant = "CELMILL_LAYOUT_XBM", .packer = &rows_1_bit_low_first,
               .mask_layout = "xbm", .framebuf = "MONO_HMSB",
               .driver_call = "u8g2_DrawXBMP(&u8g2, x, y, {1}_W, {1}_H, {0}_data + frame * {1}_FRAME_BYTES);"},
    LayoutInfo{.name = "arduboy", .constant = "CELMILL_LAYOUT_ARDUBOY", .packer = &bands,
               .mask_layout = "arduboy", .data_header = arduboy_header,
               .driver_call = "Sprites::drawSelfMasked(x, y, {0}_data, frame);  or, with --mask, "
                              "Sprites::drawExternalMask"},
    LayoutInfo{.name = "lvgl", .constant = "CELMILL_LAYOUT_LVGL", .packer = &lvgl_1_bit,
               .bin_frame_header = lvgl_file_header, .extra_code = {"images", lvgl_images},
               .driver_call = "lv_image_set_src(image, &{0}_images[frame]);  (include lvgl.h first)"},
    LayoutInfo{.name = "gray4", .constant = "CELMILL_LAYOUT_GRAY4", .packer = &rows_4_bit_high_first,
               .framebuf = "GS4_HMSB",
               .driver_call = "write {0}_data + frame * {1}_FRAME_BYTES to a window of an SSD1322; the left pixel "
                              "is the high nibble"},
    LayoutInfo{.name = "gray4-lsb", .constant = "CELMILL_LAYOUT_GRAY4_LSB", .packer = &rows_4_bit_low_first,
               .driver_call = "write {0}_data + frame * {1}_FRAME_BYTES to a window of an SSD1327; the left pixel "
                              "is the low nibble"},
    LayoutInfo{.name = "rgb565", .constant = "CELMILL_LAYOUT_RGB565", .packer = &rgb565_little_endian,
               .framebuf = "RGB565", .aligned = true,
               .driver_call = "tft.drawRGBBitmap(x, y, (const uint16_t *)({0}_data + frame * {1}_FRAME_BYTES), "
                              "{1}_W, {1}_H);"},
    LayoutInfo{.name = "rgb565-be", .constant = "CELMILL_LAYOUT_RGB565_BE", .packer = &rgb565_big_endian,
               .framebuf = "RGB565",
               .driver_call = "write {0}_data + frame * {1}_FRAME_BYTES, as it is, to a window of an ST7789 or "
                              "ILI9341"},
    LayoutInfo{.name = "indexed", .constant = "CELMILL_LAYOUT_INDEXED", .packer = &rgb565_little_endian,
               .index_packer = &index_rows, .compresses = true,
               .driver_call = "celmill_paint(&canvas, &{0}_sprite, frame, x, y, 0);"},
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

std::size_t frame_bytes(Size size, Layout layout) {
    return layout_info(layout).packer->frame_bytes(size);
}

Layout mask_layout(Layout layout) {
    return parse_choice<Layout>(layout_info(layout).mask_layout);
}

}  // namespace celmill

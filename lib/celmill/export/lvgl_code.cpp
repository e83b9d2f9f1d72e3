#include "celmill/export/lvgl_code.h"

#include <fmt/format.h>

namespace celmill {

std::string lvgl_images(const Sprite& sprite, const LvglFrames& frames, std::string_view name) {
    const Size size = sprite.size();
    const LvglFormat& format = *frames.format;
    std::string code = fmt::format(
        "\n#ifdef LV_IMAGE_HEADER_MAGIC\nCELMILL_IMPL_BEGIN_NAMED_FIELDS\n"
        "static const lv_image_dsc_t {}[] CELMILL_UNUSED = {{\n",
        name);
    // Fields go by name, because the reserved ones differ between LVGL's releases. Before 8, g++ can skip none.
    for (int frame = 0; frame < sprite.frames.count(); ++frame) {
        code += fmt::format(
            "    {{.header = {{.magic = LV_IMAGE_HEADER_MAGIC, .cf = LV_COLOR_FORMAT_{}, .flags = 0, .w = {}, .h = {}, "
            ".stride = {}}},\n     .data_size = {}, .data = {} + {}}},\n",
            format.name, size.w, size.h, format.stride(size.w), format.image_bytes(size), frames.array,
            frames.bytes / sprite.frames.count() * frame);
    }
    return code + "};\nCELMILL_IMPL_END_NAMED_FIELDS\n#endif\n";
}

}  // namespace celmill

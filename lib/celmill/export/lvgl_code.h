#pragma once

#include "celmill/device/lvgl_format.h"

namespace celmill {

/// A C array of frames in one of LVGL's formats.
struct LvglFrames {
    std::string array;
    const LvglFormat* format = nullptr;
    std::size_t bytes = 0;  ///< of them all, with their padding
};

/// Defines `name`, with an `lv_image_dsc_t` for each frame, in a file that has included lvgl.h.
std::string lvgl_images(const Sprite& sprite, const LvglFrames& frames, std::string_view name);

}  // namespace celmill

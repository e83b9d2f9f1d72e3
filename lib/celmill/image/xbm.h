#pragma once

#include <optional>

#include "celmill/base/bytes.h"
#include "celmill/image/clip.h"

namespace celmill {

struct Xbm {
    Clip clip;  ///< a set bit is white, and a clear one black
    std::optional<Point> hot_spot;
    bool has_more_data = false;  ///< such as a second bitmap, which is not read
};

/// Any C source that states a width and a height passes, so this says only that the file may be one.
bool is_xbm(ByteView start);

/// Opens an X11 bitmap of bytes or an X10 one of shorts, also as it looks once it is pasted into firmware.
Xbm open_xbm(ByteView file, std::int64_t max_pixels);

}  // namespace celmill

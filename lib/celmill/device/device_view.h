#pragma once

#include <cstdint>
#include <optional>

#include "celmill/base/workers.h"
#include "celmill/device/device_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

struct DeviceView {
    Frames frames;
    std::optional<std::int64_t> flash_bytes;  ///< none if the sprite is past a limit of the layout's driver
};

/// The sprite as a screen shows it, in any layout: each frame is read back from the bytes that a build would write.
/// What the device leaves as it was is `undrawn`: all that is clear or outside a mask, and unlit pixels that the
/// driver passes over. A sprite that its layout cannot hold is shown in the default one.
DeviceView device_view(const Sprite& sprite, DeviceOptions options, Rgba undrawn, Workers& workers);

}  // namespace celmill

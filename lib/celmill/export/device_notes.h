#pragma once

#include "celmill/device/device_sprite.h"

namespace celmill {

/// Notes a conversion that is unlikely to be what the artist meant: a lit background, or nothing to see.
void note_conversion(const Sprite& sprite, const DeviceSprite& device, const DeviceOptions& options,
                     Diagnostics& diagnostics);

}  // namespace celmill

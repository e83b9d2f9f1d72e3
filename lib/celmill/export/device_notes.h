#pragma once

#include <map>

#include "celmill/device/device_sprite.h"

namespace celmill {

/// Notes a conversion that is unlikely to be what the artist meant: a lit background, or nothing to see.
void note_conversion(const Sprite& sprite, const DeviceSprite& device, const DeviceOptions& options,
                     Diagnostics& diagnostics);

/// What --compress made of one sprite.
struct CompressedSize {
    std::int64_t flash_bytes = 0;
    std::int64_t saved_bytes = 0;

    static void fields(auto& self, auto& visit) { visit(self.flash_bytes, self.saved_bytes); }
};

/// The one note for all the sprites of a build that asked for it, by name.
Diagnostic compression_note(const std::map<std::string, CompressedSize>& sprites);

}  // namespace celmill

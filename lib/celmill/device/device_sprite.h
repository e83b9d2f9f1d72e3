#pragma once

#include "celmill/device/layout.h"

namespace celmill {

/// A sprite's frames as a device holds them.
struct DeviceSprite {
    InkChoice ink;
    Bytes data;  ///< frame after frame; for an Arduboy, after a byte each of width and height
    Bytes mask;  ///< empty unless asked for
    bool compressed = false;
    std::size_t raw_bytes = 0;  ///< of data and mask, before any compression

    std::size_t bytes() const { return data.size() + mask.size(); }
};

/// Compresses only the ssd1306 layout, and only if that is smaller.
/// Throws an `Error` if the sprite is past a limit of the layout's consumer.
DeviceSprite to_device(const Sprite& sprite, const DeviceOptions& options, Workers& workers);

/// What the sprite takes in a 32-bit firmware image: its pixels, its animations and their structs.
std::int64_t flash_bytes(const Sprite& sprite, const DeviceSprite& device);

}  // namespace celmill

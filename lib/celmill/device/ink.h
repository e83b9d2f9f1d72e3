#pragma once

#include "celmill/device/device_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// The ink and the threshold of a sprite, the same for all its frames.
struct InkChoice {
    Ink ink = Ink::light;  ///< never automatic
    int threshold = 128;
    bool is_by_contrast = false;  ///< `light_by_contrast` takes the place of the threshold
    bool draws_edges = false;
    bool lights_background = false;  ///< an automatic choice lit the whole of an opaque background
};

/// Whether the sprite stands on a clear ground, and is neither tiles, a font, nor black and white.
bool is_colour_figure(const Sprite& sprite, Workers& workers);

/// Whether the options leave such a figure to be lit by contrast.
bool allows_contrast(const DeviceOptions& options);

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options, Workers& workers);

/// The same on the calling thread alone.
InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options);

/// Why a sprite that shows nothing on the device does so.
Diagnostic blank_note(const Sprite& sprite, InkChoice ink, Layout layout);

}  // namespace celmill

#pragma once

#include "celmill/device/device_options.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// The ink and the threshold of a sprite, the same for all its frames.
struct InkChoice {
    Ink ink = Ink::light;  ///< never automatic
    int threshold = 128;
    bool draws_edges = false;
    bool lights_background = false;  ///< an automatic choice lit the whole of an opaque background
};

InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options, Workers& workers);

/// The same on the calling thread alone.
InkChoice choose_ink(const Sprite& sprite, const DeviceOptions& options);

/// The note for a choice that `lights_background`.
Diagnostic lit_background_note(const Sprite& sprite);

}  // namespace celmill

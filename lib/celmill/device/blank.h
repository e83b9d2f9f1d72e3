#pragma once

#include "celmill/base/diagnostic.h"
#include "celmill/device/ink.h"
#include "celmill/device/layout.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Why a sprite that shows nothing on the device does so.
Diagnostic blank_note(const Sprite& sprite, InkChoice ink, Layout layout);

}  // namespace celmill

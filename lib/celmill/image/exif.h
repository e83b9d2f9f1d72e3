#pragma once

#include "celmill/base/bytes.h"

namespace celmill {

/// Whether a JPEG asks viewers to turn or mirror it, as a phone's does. Damaged Exif data asks nothing.
bool is_turned_by_exif(ByteView jpeg);

}  // namespace celmill

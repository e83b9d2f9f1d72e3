#pragma once

#include "celmill/base/file_bytes.h"
#include "celmill/import/opened_picture.h"

namespace celmill {

bool is_aseprite(ByteView start);

/// The clip draws each frame from the layers that `options` picks, or from the visible ones if it picks none.
/// Throws an `Error` if the file is damaged, or if drawing all of it would pass the limit on pixels.
OpenedPicture open_aseprite(FileBytes file, const OpenOptions& options);

}  // namespace celmill

#pragma once

#include "celmill/base/bytes.h"
#include "celmill/base/workers.h"

namespace celmill {

/// Packs frames of `frame_bytes` each as one key frame and each frame's difference from it, both in runs, so that
/// any frame can be drawn without the ones before it. runtime/celmill.h has the format.
Bytes compress_plane(ByteView frames, std::size_t frame_bytes, Workers& workers);

}  // namespace celmill

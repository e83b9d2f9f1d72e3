#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "celmill/base/workers.h"
#include "celmill/image/frames.h"
#include "celmill/sprite/sprite.h"

namespace celmill {

/// Whether a loaded sprite keeps its frames or its sheet decoded. Any other decodes a frame each time it is asked.
bool holds_pixels(const Sprite& sprite);

/// Keeps frames as runs of one colour, which is small for most art and about as quick as a copy. Past `memory_limit`
/// bytes they go to a temporary file. Thread-safe, and the frames may outlive it.
class FrameSpool {
public:
    explicit FrameSpool(std::size_t memory_limit = 8 << 20);

    /// The same frames, read once now. Those past `most_bytes` are left to `source`; if there are none, `source` is
    /// not kept alive.
    Frames keep(const Frames& source, Workers& workers, std::int64_t most_bytes = INT64_MAX) const;

    /// Frees the sprite's pixels, and drops its companions.
    void put_aside(Sprite& sprite, Workers& workers) const;

private:
    struct Store;

    std::shared_ptr<Store> store_;
};

}  // namespace celmill

#pragma once

#include <cstdint>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/geometry.h"

namespace celmill {

/// How the runtime finds the rows of an indexed sprite. runtime/parts/indexed.h has the format.
struct IndexedStorage {
    std::vector<int> stored;  ///< the place of each frame among those in the data; empty if none is left out
    std::uint32_t runs_at = 0;
    int offset_bytes = 0;  ///< 0 unless it is compressed
    int run_bits = 0;
};

/// The fewest of 1, 2, 4 and 8 bits that tell that many colours apart.
int bits_for_colours(std::size_t colours);

/// `frames` with each distinct one once, if that saves more than `storage.stored` takes.
Bytes without_equal_frames(ByteView frames, std::size_t frame_bytes, IndexedStorage& storage);

/// An offset for each row of `frames`, and then each distinct row once: plain or in runs, whichever is shorter.
Bytes compress_rows(ByteView frames, int width, std::size_t colours, IndexedStorage& storage);

}  // namespace celmill

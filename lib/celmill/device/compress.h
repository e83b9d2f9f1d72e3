#pragma once

#include <cstdint>
#include <vector>

#include "celmill/base/bytes.h"
#include "celmill/base/geometry.h"
#include "celmill/base/workers.h"

/// The runtime's compressed formats: planes of 1-bit frames, and rows or bands of indexed ones.
namespace celmill {

/// Packs frames of `frame_bytes` each as one key frame and each frame's difference from it, both in runs, so that
/// any frame can be drawn without the ones before it. runtime/celmill.h has the format.
Bytes compress_plane(ByteView frames, std::size_t frame_bytes, Workers& workers);

/// How the runtime finds the rows of an indexed sprite. runtime/parts/indexed.h has the format.
struct IndexedStorage {
    std::vector<int> stored;  ///< the place of each frame among those in the data; empty if none is left out
    std::uint32_t runs_at = 0;
    int offset_bytes = 0;  ///< 0 unless it is compressed
    int run_bits = 0;
};

/// `frames` with each distinct one once, if that saves more than `storage.stored` takes.
Bytes without_equal_frames(ByteView frames, std::size_t frame_bytes, IndexedStorage& storage);

/// An offset for each row of `frames`, and then each distinct row once: plain or in runs, whichever is shorter.
Bytes compress_rows(ByteView frames, int width, std::size_t colours, IndexedStorage& storage);

/// Cuts each frame into bands of `band_bytes`, and packs each so that it needs no other. MicroPython then reads a band
/// from a file at once, where shared rows would take a read each. runtime/celmill_unpack.py has the format.
Bytes compress_bands(ByteView frames, std::size_t frame_bytes, std::size_t band_bytes, Workers& workers);

}  // namespace celmill

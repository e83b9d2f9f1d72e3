#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/files.h"
#include "celmill/import/art_metadata.h"

namespace celmill {

bool is_aseprite(ByteView start);

/// The clip draws each frame from the layers that `options` picks, or from the visible ones if it picks none.
/// Throws an `Error` if the file is damaged, or if drawing all of it would pass the limit on pixels.
OpenedPicture open_aseprite(FileBytes file, const OpenOptions& options);

/// An Aseprite slice from some frame on. The centre and the pivot count from the corner of `bounds`.
struct SliceKey {
    Rect bounds;
    std::optional<Rect> center;
    std::optional<Point> pivot;
    int frame = 0;
};

struct Slice {
    std::string name;
    std::vector<SliceKey> keys;
};

/// Makes a box of each slice, and of its 9-slice centre as "<name>.center". The first pivot becomes the sprite's.
/// Those are where each slice first shows. `frames` are the numbers that the sprite's frames have in their document.
void add_slices(std::span<const Slice> slices, ArtMetadata& metadata, Diagnostics& diagnostics,
                std::span<const int> frames = {});

}  // namespace celmill

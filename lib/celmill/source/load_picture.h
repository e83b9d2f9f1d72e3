#pragma once

#include "celmill/source/load.h"
#include "celmill/source/sidecar.h"

namespace celmill {

/// Decodes an image file of any format into frames, with the key colour made clear.
Draft read_picture(const std::string& path, const ReadOptions& options, Diagnostics& diagnostics);

/// The first of the picture's sidecars that is one, and its path. Throws an `Error` for a faulty one.
std::optional<std::pair<Sidecar, std::string>> read_sidecar(const Picture& picture);

/// The grid that the picture's name gives, if it fits.
std::optional<Grid> hinted_grid(const Hint& hint, ImageView sheet, const Stated& firm);

/// Replaces the draft's one frame by its cells: `count` of them, or up to the last that is drawn or played.
void cut_sheet(Draft& draft, const Grid& grid, std::optional<int> count, const ReadOptions& options);

/// The sprite of a source that is one image file: a still, a sheet or an animation.
Sprite load_picture(const Source& source, Loading& loading);

}  // namespace celmill

#pragma once

#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/image/image.h"

namespace celmill {

/// The distinct opaque colours of a GIMP or JASC palette, a list of RRGGBB or a picture, in their order: 1 to 256 of
/// them. Throws an `Error` for anything else.
std::vector<Rgba> parse_palette(ByteView file);

/// The same, with the file's name in an `Error`.
std::vector<Rgba> read_palette(const FileSystem& files, const Path& path);

}  // namespace celmill

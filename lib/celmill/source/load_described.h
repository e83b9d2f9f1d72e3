#pragma once

#include "celmill/source/load.h"

namespace celmill {

/// The sprites of an atlas, a tileset or a pixel-string file.
std::vector<Sprite> load_described(const Source& source, Loading& loading);

}  // namespace celmill

#pragma once

#include <vector>

#include "celmill/atlas/atlas.h"
#include "celmill/base/bytes.h"

namespace celmill {

/// A PNG file for each page of what `lay_out` gave for these sprites and options. A page is painted in bands of
/// about `band_pixels`, unless it bleeds, and a frame is kept only while a band crosses it.
std::vector<Bytes> encode_pages(const Atlas& atlas, SpriteList sprites, const AtlasOptions& options, Workers& workers,
                                int band_pixels = 1 << 20);

}  // namespace celmill

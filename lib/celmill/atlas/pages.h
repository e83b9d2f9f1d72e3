#pragma once

#include <vector>

#include "celmill/atlas/atlas.h"
#include "celmill/base/bytes.h"

namespace celmill {

/// A PNG file for each page of what `lay_out` gave for these sprites and options. A page is painted in bands of
/// about `band_pixels`, unless it bleeds, loses colours or is optimised, and a frame is kept only while a band crosses
/// it.
std::vector<Bytes> encode_pages(const Atlas& atlas, SpriteList sprites, const AtlasOptions& options, Workers& workers,
                                int band_pixels = 1 << 20);

/// The same pages with the sprites' companions of that name. Their pixels are data, so no colour is changed.
std::vector<Bytes> encode_companion_pages(const Atlas& atlas, SpriteList sprites, std::string_view name,
                                          AtlasOptions options, Workers& workers);

}  // namespace celmill

#pragma once

#include <cstdint>
#include <string_view>

#include "celmill/config/read_options.h"
#include "celmill/qa/qa_options.h"

namespace celmill {

/// The values of settings, as people type them. Each throws an `Error` that shows the right form.

std::int64_t parse_whole(std::string_view text, std::int64_t low, std::int64_t high);
bool parse_flag(std::string_view text);

/// "16x16", or "16" for a square.
Size parse_size(std::string_view text);
/// "2", or "2,5" for across and down.
Gap parse_gap(std::string_view text);
/// "8,16", or an anchor's name.
Pivot parse_pivot(std::string_view text);
/// "4x2": columns and rows.
Size parse_shape(std::string_view text);
/// "0,16,64,32".
Rect parse_region(std::string_view text);
/// The glob, if it is within the limit.
std::string checked_glob(std::string_view text);
/// "2", "0.75" or "1/3".
Scale parse_scale(std::string_view text);
/// A list of scales.
std::vector<Scale> parse_variants(std::string_view text);
/// "i2c:400k" or "spi:8M".
Bus parse_bus(std::string_view text);
/// "64K" or "2M", in units of 1,024.
std::int64_t parse_bytes(std::string_view text);

}  // namespace celmill

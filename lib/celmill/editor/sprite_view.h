#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

namespace celmill::editor {

/// A page holds a sprite's frames three times over, and every request waits while they are checked.
inline constexpr std::int64_t most_played_bytes = std::int64_t{256} << 20;

/// All that the page shows of one item, with the pictures that are not among the `known` references.
/// `root` is the JSON of the catalogue's draft.
Json sprite_view(Catalogue& catalogue, const Json& root, const Item& item, std::set<std::string> known);

/// What the format writes for that sprite alone, if it is text.
std::string sprite_code(Catalogue& catalogue, const Item& item, const Format& format);

/// A picture as the page takes it.
std::string png_address(ByteView png);

}  // namespace celmill::editor

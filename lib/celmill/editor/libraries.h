#pragma once

#include <string>
#include <string_view>

#include "celmill/base/json_fwd.h"
#include "celmill/editor/catalogue.h"

/// The libraries and engines that the page offers by name, and the text that it copies for them.
namespace celmill::editor {

/// Each one's name, format and layout.
Json libraries_json();

/// C that compiles alone, in the item's own layout. Its drawing call is that of `library`, if it takes that layout.
std::string c_code(Catalogue& catalogue, const Item& item, std::string_view library);

/// What the format `pixels` writes for that sprite alone.
std::string pixel_strings(Catalogue& catalogue, const Item& item);

}  // namespace celmill::editor

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace celmill {

/// `text` as it must be written between double quotes in a file with that extension, which is in lower case. Nothing
/// in the result ends a string or a comment there. Null if the language is not known, and `text` has a character that
/// is special in many.
std::optional<std::string> escaped_for(std::string_view extension, std::string_view text);

/// A file's name as a relative URL.
std::string url_of(std::string_view file_name);

}  // namespace celmill

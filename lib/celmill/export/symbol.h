#pragma once

#include <string>
#include <string_view>

namespace celmill {

/// `text` in lower case. Other ASCII characters become one `_`, never at the ends, and the rest are spelt out as
/// "u732b". The result may be empty, or start with a digit.
std::string identifier_part(std::string_view text);

/// Whether C, C++, Python or a standard header reserves `word`.
bool is_reserved_word(std::string_view word);

/// What else defines `c_name`, such as "the Pico SDK"; empty if nothing is known to.
std::string_view other_owner(std::string_view c_name);

/// A name for the sprite that is valid in C, C++ and Python.
std::string sprite_symbol(std::string_view name, std::string_view prefix);

std::string upper_case(std::string_view ascii);

/// `text` as a string literal in ASCII. The format string `escape` spells each character that needs an escape, and each
/// of `also_escaped`. The second form escapes byte by byte.
std::string string_literal(std::u32string_view text, std::string_view escape, std::u32string_view also_escaped = {});
std::string string_literal(std::string_view bytes, std::string_view escape, std::u32string_view also_escaped = {});

/// `text` in quotes, in ASCII, with nothing that could end or continue a comment in C or Python.
std::string quoted_for_comment(std::string_view text);

}  // namespace celmill

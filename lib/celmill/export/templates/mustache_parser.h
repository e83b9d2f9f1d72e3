#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace celmill {

inline constexpr std::size_t most_template_bytes = 64 << 10;

/// A piece of a Mustache template.
struct TemplateToken {
    enum class Type : std::uint8_t { text, value, raw_value, section, inverted_section, end, comment };

    Type type = Type::text;
    std::string text;  ///< for a tag, its name
    int line = 0;
};

/// The tokens in order, with an `end` for each section. A line that has nothing but a section's tag or a comment
/// leaves no text. Throws an `Error` of `file`, with the line.
std::vector<TemplateToken> parse_mustache(const std::string& file, const std::string& text);

[[noreturn]] void fail_in_template(std::string_view file, int line, std::string message, std::string hint);

}  // namespace celmill

#include "celmill/export/templates/escape.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/format.h>

#include "celmill/base/text.h"

namespace celmill {
namespace {

struct Language {
    std::string_view extensions;  ///< each between spaces
    std::u32string_view special;  ///< to be escaped, besides control characters
    std::string (*spell)(char32_t) = nullptr;
};

std::uint32_t code_of(char32_t c) {
    return static_cast<std::uint32_t>(c);
}

std::string each_byte(char32_t c, std::string_view form) {
    std::string bytes;
    append_utf8(bytes, c);
    std::string spelt;
    for (const char byte : bytes) spelt += fmt::format(fmt::runtime(form), unsigned{static_cast<unsigned char>(byte)});
    return spelt;
}

std::string as_utf16_escape(char32_t c) {
    if (c <= 0xFFFF) return fmt::format("\\u{:04x}", code_of(c));
    const std::uint32_t rest = code_of(c) - 0x10000;
    return fmt::format("\\u{:04x}\\u{:04x}", 0xD800 + (rest >> 10), 0xDC00 + (rest & 0x3FF));
}

std::string as_xml_reference(char32_t c) {
    // XML has no way to write the other control characters.
    const bool is_allowed = (c >= ' ' && c != 0xFFFE && c != 0xFFFF) || c == '\t' || c == '\n' || c == '\r';
    return fmt::format("&#{};", is_allowed ? code_of(c) : 0xFFFD);
}

std::string as_plain_text(char32_t c) {
    std::string text;
    append_utf8(text, c);
    return printable(text);
}

// clang-format off
constexpr std::array languages{
    Language{" json jsonc json5 js jsx mjs cjs ts mts cts py yaml yml toml cs go kt kts hx gd tres tscn ", U"\"'`\\$*<{}\u2028\u2029", as_utf16_escape},
    Language{" c h cc cpp cxx hh hpp hxx inl ino m mm ", U"\"'\\?*", [](char32_t c) { return each_byte(c, "\\{:03o}"); }},
    // Java undoes Unicode escapes before it reads strings, so a quote spelt that way would still end one.
    Language{" java ", U"\"'\\*", [](char32_t c) { return c < 0x100 ? fmt::format("\\{:03o}", code_of(c)) : as_utf16_escape(c); }},
    Language{" lua ", U"\"'\\]", [](char32_t c) { return each_byte(c, "\\{:03}"); }},
    Language{" rs swift dart zig rb php ", U"\"'\\$*#?", [](char32_t c) { return fmt::format("\\u{{{:x}}}", code_of(c)); }},
    Language{" css scss less ", U"\"'\\*<#@", [](char32_t c) { return fmt::format("\\{:x} ", code_of(c)); }},
    Language{" xml html htm xhtml svg plist tsx tmx ", U"\"'&<>-\uFFFE\uFFFF", as_xml_reference},
    Language{" md ", U"&<>[]*`|\\", as_xml_reference},
    Language{" txt ", U"", as_plain_text},
    Language{" csv tsv ", U"\"", [](char32_t c) { return c == '"' ? std::string("\"\"") : as_plain_text(c); }},
};
// clang-format on

}  // namespace

std::optional<std::string> escaped_for(std::string_view extension, std::string_view text) {
    const std::string word = fmt::format(" {} ", extension);
    const auto language = std::ranges::find_if(
        languages, [&](const Language& each) { return each.extensions.find(word) != std::string_view::npos; });
    if (language == languages.end()) {
        const bool is_plain =
            text.find_first_of("\"\\`$") == std::string_view::npos && text.find("*/") == std::string_view::npos;
        return is_plain ? std::optional(printable(text)) : std::nullopt;
    }
    std::string escaped = language->extensions.starts_with(" csv ") && starts_like_formula(text) ? "'" : "";
    const std::u32string points = code_points(text);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const char32_t c = points[i];
        // An XML comment may not hold "--", which a hyphen at either end could form with the template's own.
        const bool is_lone_hyphen = c == '-' && i > 0 && i + 1 < points.size() && points[i - 1] != '-';
        if (is_control(c) || (language->special.find(c) != std::u32string_view::npos && !is_lone_hyphen)) {
            escaped += language->spell(c);
        } else {
            append_utf8(escaped, c);
        }
    }
    return escaped;
}

std::string url_of(std::string_view file_name) {
    std::string url;
    for (const char c : file_name) {
        const bool is_plain = is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == '@';
        url += is_plain ? std::string(1, c) : fmt::format("%{:02X}", unsigned{static_cast<unsigned char>(c)});
    }
    return url;
}

}  // namespace celmill

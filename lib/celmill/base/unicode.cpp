// The parts of text.h that know about encodings and Unicode properties.

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>

#include <fmt/format.h>
#include <utf8.h>
#include <utf8proc.h>

#include "celmill/base/bytes.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement_character = 0xFFFD;

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

/// A byte that is not UTF-8 is read as Latin-1.
template <class Visit>
void for_each_code_point(std::string_view text, Visit visit) {
    for (std::string_view::iterator at = text.begin(); at != text.end();) {
        const std::string_view::iterator invalid = utf8::find_invalid(at, text.end());
        while (at != invalid) visit(static_cast<char32_t>(utf8::unchecked::next(at)));
        if (at != text.end()) visit(char32_t{static_cast<unsigned char>(*at++)});
    }
}

std::string valid_utf8(std::string_view text) {
    if (is_ascii(text)) return std::string(text);
    std::string valid;
    for_each_code_point(text, [&](char32_t c) { append_utf8(valid, c); });
    return valid;
}

/// UTF-16 or UTF-32. Invalid input, such as a binary file, is cut off at its first invalid unit.
std::string wide_to_utf8(std::string_view bytes, std::size_t unit_bytes, Endian endian) {
    std::u32string units;
    for (ByteReader reader(bytes, endian); reader.rest().size() >= unit_bytes;)
        units.push_back(static_cast<char32_t>(reader.integer(unit_bytes)));
    std::string text;
    try {
        if (unit_bytes == 2) {
            utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
        } else {
            utf8::utf32to8(units.begin(), units.end(), std::back_inserter(text));
        }
    } catch (const utf8::exception&) {
        append_utf8(text, replacement_character);
    }
    return text;
}

std::string utf8proc_mapped(std::string_view text, int options) {
    const std::string valid = valid_utf8(text);
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(unsigned_data(valid), std::ssize(valid), &result, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, &std::free);
    return length < 0 ? valid : std::string(reinterpret_cast<const char*>(result), length);
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return wide_to_utf8(bytes, 4, Endian::little);
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return wide_to_utf8(bytes, 4, Endian::big);
    // Without a byte order mark, UTF-16 shows in the zero byte beside its first character.
    const bool two_bytes = bytes.size() >= 2;
    if (bytes.starts_with("\xFF\xFE") || (two_bytes && bytes[1] == 0)) return wide_to_utf8(bytes, 2, Endian::little);
    if (bytes.starts_with("\xFE\xFF") || (two_bytes && bytes[0] == 0)) return wide_to_utf8(bytes, 2, Endian::big);
    return valid_utf8(bytes);
}

std::string decode_text(std::string_view bytes) {
    constexpr char dos_end_of_file = '\x1A';
    std::string text = to_utf8(bytes);
    std::size_t start = 0;
    while (std::string_view(text).substr(start).starts_with(byte_order_mark)) start += byte_order_mark.size();
    text.erase(0, start);
    while (text.ends_with(dos_end_of_file) || text.ends_with('\0')) text.pop_back();
    if (text.find('\r') == std::string::npos) return text;
    return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string normal_name(std::string_view name) {
    return is_ascii(name) ? std::string(name) : utf8proc_mapped(name, UTF8PROC_STABLE | UTF8PROC_COMPOSE);
}

std::string fold_case(std::string_view text) {
    if (!is_ascii(text)) return utf8proc_mapped(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    std::string folded(text);
    for (char& c : folded) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return folded;
}

std::u32string code_points(std::string_view text) {
    std::u32string points;
    for_each_code_point(text, [&](char32_t c) { points.push_back(c); });
    return points;
}

void append_utf8(std::string& text, char32_t code_point) {
    if (code_point > 0x10FFFF || (code_point >= 0xD800 && code_point < 0xE000)) code_point = replacement_character;
    utf8::append(code_point, std::back_inserter(text));
}

bool is_control(char32_t code_point) {
    const bool breaks_or_reorders =
        (code_point >= 0x2028 && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
    const bool not_a_character = code_point == 0xFFFE || code_point == 0xFFFF;
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) || breaks_or_reorders || not_a_character;
}

std::string printable(std::string_view text) {
    std::string shown;
    for_each_code_point(text, [&](char32_t c) {
        const auto number = static_cast<std::uint32_t>(c);
        if (!is_control(c)) {
            append_utf8(shown, c);
        } else {
            shown += c < 0x100 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
        }
    });
    return shown;
}

int display_width(std::string_view text) {
    int width = 0;
    for_each_code_point(text, [&](char32_t c) { width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(c)); });
    return width;
}

}  // namespace celmill

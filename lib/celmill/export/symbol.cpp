#include "celmill/export/symbol.h"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/bytes.h"
#include "celmill/base/text.h"

namespace celmill {

std::string identifier_part(std::string_view text) {
    std::string part;
    for (const char32_t c : code_points(fold_case(text))) {
        if (c >= 0x80) {
            part += fmt::format("u{:04x}", static_cast<std::uint32_t>(c));
        } else if (const auto ascii = static_cast<char>(c); is_letter(ascii) || is_digit(ascii)) {
            part += ascii;
        } else if (!part.empty() && part.back() != '_') {
            part += '_';
        }
    }
    if (part.ends_with('_')) part.pop_back();
    return part;
}

bool is_reserved_word(std::string_view word) {
    constexpr std::string_view reserved =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return "
        "co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do "
        "double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable "
        "namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
        "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch"
        " template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using"
        " virtual void volatile while xor xor_eq as assert async await def del elif except finally from global import"
        " in is lambda nonlocal pass raise with yield ";
    return reserved.find(" " + std::string(word) + " ") != std::string_view::npos;
}

std::string_view other_owner(std::string_view c_name) {
    // From their headers: the names that a likely sprite and animation would make. Arduino's AVR core has none.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> owners{{
        {"the Pico SDK",
         " i2c_default spi_default uart_default adc_run clock_stop tick_start tick_stop RASPBERRYPI_PICO_W "
         "RASPBERRYPI_PICO2_W LCD_WIDTH "},
        {"many an Arduino sketch", " SCREEN_WIDTH "},
        {"TFT_eSPI", " TFT_WIDTH "},
        {"QMK", " oled_on oled_off OLED_DISPLAY_WIDTH OLED_FONT_WIDTH "},
        {"the C library",
         " SIZE_WIDTH SCHAR_WIDTH UCHAR_WIDTH SHRT_WIDTH USHRT_WIDTH UINT_WIDTH ULONG_WIDTH LLONG_WIDTH ULLONG_WIDTH "},
    }};
    const std::string word = fmt::format(" {} ", c_name);
    for (const auto& [owner, names] : owners) {
        if (names.find(word) != std::string_view::npos) return owner;
    }
    return {};
}

std::string sprite_symbol(std::string_view name, std::string_view prefix) {
    std::string symbol = identifier_part(std::string(prefix).append("_").append(name));
    if (symbol.empty()) return "sprite";
    const bool clashes =
        is_digit(symbol[0]) || is_reserved_word(symbol) || symbol == "celmill" || symbol.starts_with("celmill_");
    return clashes ? "sprite_" + symbol : symbol;
}

std::string upper_case(std::string_view ascii) {
    std::string upper(ascii);
    for (char& c : upper) {
        if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    }
    return upper;
}

std::string string_literal(std::u32string_view text, std::string_view escape, std::u32string_view also_escaped) {
    std::string quoted = "\"";
    for (const char32_t c : text) {
        const bool is_plain =
            c >= ' ' && c <= '~' && c != '"' && c != '\\' && also_escaped.find(c) == std::u32string_view::npos;
        quoted += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format(fmt::runtime(escape), std::uint32_t{c});
    }
    return quoted + "\"";
}

std::string string_literal(std::string_view bytes, std::string_view escape, std::u32string_view also_escaped) {
    return string_literal(std::u32string(unsigned_data(bytes), unsigned_data(bytes) + bytes.size()), escape,
                          also_escaped);
}

std::string quoted_for_comment(std::string_view text) {
    return string_literal(code_points(text), "<{:02x}>", U"*?");
}

}  // namespace celmill

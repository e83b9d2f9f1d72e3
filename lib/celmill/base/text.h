#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Work on UTF-8 text. Nothing here depends on the locale.
namespace celmill {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Converts UTF-8, UTF-16, UTF-32 or Latin-1 to valid UTF-8. Line ends and a byte order mark are kept.
std::string to_utf8(std::string_view bytes);

/// A text file as UTF-8 with "\n" line ends, and no byte order mark or end-of-file mark.
std::string decode_text(std::string_view bytes);

/// A name as valid UTF-8 in Unicode's composed form (NFC). macOS stores accents decomposed.
std::string normal_name(std::string_view name);

/// For comparing names without regard to case, in any script.
std::string fold_case(std::string_view text);

/// The characters of `text`. A byte that is not UTF-8 is read as Latin-1.
std::u32string code_points(std::string_view text);
void append_utf8(std::string& text, char32_t code_point);

/// Whether a terminal or an editor acts on the character instead of showing it.
bool is_control(char32_t code_point);

/// `text` with each control character escaped, such as "\x1b".
std::string printable(std::string_view text);

/// Whether a spreadsheet would run a field with that text. An apostrophe before it prevents that.
inline bool starts_like_formula(std::string_view text) {
    return text.find_first_of("=+-@") == 0;
}

/// The columns that `text` takes in a terminal.
int display_width(std::string_view text);

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view trim(std::string_view text, std::string_view characters = " \t\n");

/// The pieces between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The runs of characters that are not among `separators`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");

/// A line that is not blank, trimmed and without its comment. Typographic spaces are made plain ones.
struct Line {
    int number = 0;
    std::string text;
};

/// The lines of a hand-written file. `#` and `//` start a comment at the start of a word, outside quotes.
std::vector<Line> content_lines(std::string_view text);

std::string join(std::span<const std::string> pieces, std::string_view separator);
std::string join(std::span<const int> numbers, std::string_view separator);

/// "a, b, c", or past `most` of them "a, b and 5 more".
std::string list_first(std::span<const std::string> items, std::size_t most);

std::string replace_all(std::string_view text, std::string_view old_text, std::string_view new_text);

/// "1 frame", "2 frames".
std::string plural(std::int64_t count, std::string_view noun);

/// `value` with at most `decimals` decimals and no trailing zeros.
std::string decimal(double value, int decimals = 2);

/// The whole of `text` as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// `name`, or "name 2" and so on if it has been asked for before. `uses` keeps count.
std::string unused_name(std::string name, std::map<std::string, int>& uses);

/// The one of `choices` that `word` may be a misspelling of.
std::optional<std::string> closest_word(std::string_view word, std::span<const std::string> choices);

/// A hint for a mistyped `word`: the closest of `choices`, or all of them when none is close.
std::string suggestion(std::string_view word, std::span<const std::string> choices);

/// Orders "a2" before "a10". Only equal texts are equivalent.
struct NaturalOrder {
    bool operator()(std::string_view a, std::string_view b) const;
};

using TableRow = std::vector<std::string>;

/// The rows in aligned columns, each line after `indent`. `alignment` has `<` or `>` for each column.
/// Control characters are escaped.
std::string to_table(std::vector<TableRow> rows, std::string_view alignment, std::string_view indent = "  ");

/// `text`, `count` times.
std::string repeated(std::string_view text, int count);

}  // namespace celmill

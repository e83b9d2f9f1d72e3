#include "celmill/base/text.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

namespace celmill {
namespace {

std::string_view without_comment(std::string_view line) {
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i] == '"') quoted = !quoted;
        const bool starts_word = i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t' || is_digit(line[i - 1]);
        if (!quoted && starts_word && (line[i] == '#' || line.substr(i).starts_with("//"))) return line.substr(0, i);
    }
    return line;
}

std::string with_plain_spaces(std::string_view line) {
    std::string plain;
    for (const char32_t c : code_points(line)) {
        const bool is_space = c == 0xA0 || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x3000;
        const bool has_no_width = c == 0x200B || c == 0xFEFF;
        if (!has_no_width) append_utf8(plain, is_space ? U' ' : c);
    }
    return plain;
}

/// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text, std::string_view characters) {
    const std::size_t first = text.find_first_not_of(characters);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
        pieces.push_back(text.substr(0, end));
    }
    pieces.push_back(text);
    return pieces;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> found;
    for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
        found.push_back(text.substr(start, text.find_first_of(separators, start) - start));
        start += found.back().size();
    }
    return found;
}

std::vector<Line> content_lines(std::string_view text) {
    std::vector<Line> lines;
    for (int number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        const std::string plain = with_plain_spaces(text.substr(0, end));
        const std::string_view content = trim(without_comment(plain));
        if (!content.empty()) lines.push_back({number, std::string(content)});
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) text.append(&piece == pieces.data() ? "" : separator).append(piece);
    return text;
}

std::string join(std::span<const int> numbers, std::string_view separator) {
    std::string text;
    for (const int number : numbers) text.append(text.empty() ? "" : separator).append(std::to_string(number));
    return text;
}

std::string list_first(std::span<const std::string> items, std::size_t most) {
    if (items.size() <= most) return join(items, ", ");
    return join(items.first(most), ", ") + " and " + std::to_string(items.size() - most) + " more";
}

std::string replace_all(std::string_view text, std::string_view old_text, std::string_view new_text) {
    std::string replaced;
    for (std::size_t at = 0; (at = text.find(old_text)) != std::string_view::npos;) {
        replaced.append(text.substr(0, at)).append(new_text);
        text.remove_prefix(at + old_text.size());
    }
    return replaced.append(text);
}

std::string plural(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string decimal(double value, int decimals) {
    std::string text = fmt::format("{:.{}f}", value, decimals);
    if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::string unused_name(std::string name, std::map<std::string, int>& uses) {
    while (const int earlier = uses[name]++) name += " " + std::to_string(earlier + 1);
    return name;
}

std::optional<std::string> closest_word(std::string_view word, std::span<const std::string> choices) {
    constexpr std::size_t longest_word = 100;
    const std::string typed = fold_case(word.substr(0, longest_word));
    std::optional<std::string> closest;
    std::size_t least = 1 + std::max<std::size_t>(1, typed.size() / 3);
    for (const std::string& choice : choices) {
        const std::string folded = fold_case(choice);
        const bool lacks_only_the_folder = folded.ends_with('/' + typed);
        const std::size_t distance = lacks_only_the_folder ? 0 : edit_distance(typed, folded);
        if (distance < least) {
            least = distance;
            closest = choice;
        }
    }
    return closest;
}

std::string suggestion(std::string_view word, std::span<const std::string> choices) {
    constexpr std::size_t most_listed = 32;
    const auto digits_of = [](std::string text) {
        std::erase_if(text, [](char c) { return !is_digit(c); });
        return text;
    };
    // Another number, as in rgb555 for rgb565, means another thing and is not a typo.
    const std::optional<std::string> closest = closest_word(word, choices);
    if (closest && (choices.size() > most_listed || digits_of(*closest) == digits_of(std::string(word))))
        return fmt::format("did you mean '{}'?", *closest);
    if (choices.empty()) return {};
    return fmt::format("choose from {}{}", join(choices.first(std::min(choices.size(), most_listed)), ", "),
                       choices.size() > most_listed ? ", ..." : "");
}

bool NaturalOrder::operator()(std::string_view a, std::string_view b) const {
    // A run of digits counts as one character, ranked by its length without zeros in front and then by its digits.
    const auto take = [](std::string_view& text) {
        const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
        const std::size_t zeros = std::min(text.find_first_not_of('0'), digits);
        const std::tuple key(static_cast<unsigned char>(digits > 0 ? '0' : text[0]), digits - zeros,
                             text.substr(zeros, digits - zeros));
        text.remove_prefix(std::max<std::size_t>(digits, 1));
        return key;
    };
    std::string_view rest_of_a = a;
    std::string_view rest_of_b = b;
    while (!rest_of_a.empty() && !rest_of_b.empty()) {
        if (const auto order = take(rest_of_a) <=> take(rest_of_b); std::is_neq(order)) return std::is_lt(order);
    }
    return rest_of_a.empty() && rest_of_b.empty() ? a < b : rest_of_a.empty();
}

std::string to_table(std::vector<TableRow> rows, std::string_view alignment, std::string_view indent) {
    std::vector<int> widths(alignment.size());
    for (TableRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = printable(row[i]);
            widths[i] = std::max(widths[i], display_width(row[i]));
        }
    }
    std::string text;
    for (const TableRow& row : rows) {
        text += indent;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding = repeated(" ", widths[i] - display_width(row[i]));
            text += (alignment[i] == '>' ? padding + row[i] : row[i] + padding) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string repeated(std::string_view text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
}

}  // namespace celmill

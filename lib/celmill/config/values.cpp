#include "celmill/config/values.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/glob.h"
#include "celmill/base/limits.h"

namespace celmill {
namespace {

[[noreturn]] void fail_form(std::string_view text, std::string_view what, std::string_view example) {
    fail(Rule::bad_setting, fmt::format("'{}' is not {}", text, what), fmt::format("write it as {}", example));
}

/// A number with up to three decimals, and then "k" or "m" for one or two factors of `unit`.
std::optional<std::int64_t> parse_multiple(std::string_view text, std::int64_t unit) {
    constexpr std::int64_t largest = std::int64_t{1} << 40;
    const std::int64_t factor = text.ends_with('k') ? unit : text.ends_with('m') ? unit * unit : 1;
    const std::vector<std::string_view> parts = split(trim(text.substr(0, text.size() - (factor > 1 ? 1 : 0))), '.');
    const std::optional<std::int64_t> whole = parse_integer(parts[0]);
    const std::optional<std::int64_t> thousandths =
        parts.size() == 1 ? 0 : parse_integer((std::string(parts[1]) + "00").substr(0, 3));
    if (!whole || !thousandths || parts.size() > 2 || *whole < 0 || *whole > largest / factor) return std::nullopt;
    const std::int64_t value = *whole * factor + *thousandths * factor / 1000;
    return value > 0 ? std::optional(value) : std::nullopt;
}

std::string_view without_ending(std::string_view text, std::string_view ending) {
    return text.ends_with(ending) ? text.substr(0, text.size() - ending.size()) : text;
}

int whole_in(std::string_view text, int low, int high = limits::image_side) {
    return static_cast<int>(parse_whole(text, low, high));
}

}  // namespace

std::int64_t parse_whole(std::string_view text, std::int64_t low, std::int64_t high) {
    const std::optional<std::int64_t> value = parse_integer(trim(text));
    if (value && *value >= low && *value <= high) return *value;
    const std::string hint = fmt::format("give a whole number from {} to {}", low, high);
    if (value && *value > high) fail(Rule::limit, fmt::format("{} is over the limit of {}", *value, high), hint);
    fail(Rule::bad_setting, fmt::format("'{}' is {}", text, value ? "too small" : "not a whole number"), hint);
}

bool parse_flag(std::string_view text) {
    return find_choice(text, {"false", "true"}) == 1;
}

Size parse_size(std::string_view text) {
    const std::string plain = replace_all(replace_all(replace_all(fold_case(text), "×", "x"), "*", "x"), ",", "x");
    const std::vector<std::string_view> sides = split(plain, 'x');
    if (sides.size() > 2 || !parse_integer(trim(sides.front())) || !parse_integer(trim(sides.back())))
        fail_form(text, "a size", "WxH, such as 16x16");
    return {whole_in(sides.front(), 1), whole_in(sides.back(), 1)};
}

Gap parse_gap(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() > 2) fail_form(text, "a gap", "one number, or X,Y for across and down, such as 2,5");
    return {whole_in(parts.front(), 0), whole_in(parts.back(), 0)};
}

Pivot parse_pivot(std::string_view text) {
    if (!text.empty() && is_letter(text[0]) && text.find(',') == std::string_view::npos)
        return parse_choice<Anchor>(text);
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 2) fail_form(text, "a point", "X,Y in pixels from the top left, such as 8,16");
    return Point{whole_in(parts[0], -INT16_MAX, INT16_MAX), whole_in(parts[1], -INT16_MAX, INT16_MAX)};
}

Size parse_shape(std::string_view text) {
    // One number could be a row as well as a square.
    if (parse_integer(trim(text)) || !std::ranges::any_of(text, is_digit))
        fail_form(text, "a grid", "COLSxROWS, such as 8x1 for a strip of eight");
    const Size shape = parse_size(text);
    limits::check_frames("the grid", shape.area());
    return shape;
}

Rect parse_region(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 4) fail_form(text, "a rectangle", "X,Y,W,H in pixels from the top left, such as 0,16,64,32");
    return {whole_in(parts[0], 0), whole_in(parts[1], 0), whole_in(parts[2], 1), whole_in(parts[3], 1)};
}

std::string checked_glob(std::string_view text) {
    expand_braces(text);
    return std::string(text);
}

Scale parse_scale(std::string_view text) {
    constexpr std::int64_t most_terms = 1'000'000;
    const std::string_view plain = trim(text);
    const std::size_t mark = std::min(plain.find_first_of("./"), plain.size());
    const std::string_view after = plain.substr(std::min(mark + 1, plain.size()));
    const bool is_fraction = plain.substr(mark).starts_with('/');
    std::string decimals(is_fraction ? "" : after.substr(0, 6));
    decimals.erase(decimals.find_last_not_of('0') + 1);
    const auto up = parse_integer(std::string(trim(plain.substr(0, mark))) + decimals);
    const auto down = parse_integer(is_fraction ? std::string(trim(after)) : "1" + std::string(decimals.size(), '0'));
    if (!up || !down || *up < 1 || *down < 1 || !std::ranges::all_of(trim(after), is_digit))
        fail_form(text, "a number above 0", "2, 0.75 or 1/3, with six decimals at most");
    const std::int64_t common = std::gcd(*up, *down);
    if (*down / common > most_terms || *up / common > *down / common * 1'024)
        fail(Rule::limit, fmt::format("{} is outside the limit of 1/{} to 1024", plain, most_terms),
             "give a factor nearer to 1");
    return {static_cast<int>(*up / common), static_cast<int>(*down / common)};
}

std::vector<Scale> parse_variants(std::string_view text) {
    std::vector<Scale> scales;
    for (const std::string_view word : words(text, ", ")) {
        const Scale scale = parse_scale(word);
        if (std::ranges::count(scales, scale) == 0) scales.push_back(scale);
        limits::check_list("variants", scales.size());
    }
    if (scales.empty()) fail_form(text, "a list of scales", "1,0.5");
    return scales;
}

Bus parse_bus(std::string_view text) {
    const std::string plain = fold_case(text);
    const std::vector<std::string_view> parts = split(plain, ':');
    const std::optional<std::int64_t> clock = parse_multiple(without_ending(parts.back(), "hz"), 1000);
    if (parts.size() != 2 || !clock) fail_form(text, "a bus and its clock", "i2c:400k or spi:8M");
    return {parse_choice<BusKind>(parts[0]), *clock};
}

std::int64_t parse_bytes(std::string_view text) {
    const std::string plain = fold_case(text);
    const std::optional<std::int64_t> bytes = parse_multiple(without_ending(without_ending(plain, "b"), "i"), 1024);
    if (!bytes) fail_form(text, "a number of bytes", "20000, 64K or 2M");
    return *bytes;
}

}  // namespace celmill

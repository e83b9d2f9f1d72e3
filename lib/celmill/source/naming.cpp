#include "celmill/source/naming.h"

#include <algorithm>
#include <unordered_map>

#include "celmill/base/text.h"

namespace celmill {
namespace {

constexpr std::string_view name_separators = " _-.#";
constexpr int least_named_side = 3;

/// Reads a name from some place onwards.
struct Cursor {
    std::string_view text;
    std::size_t at = 0;

    bool take(std::string_view lower_case) {
        const auto same = [](char want, char have) {
            return have == want || (is_letter(have) && (have | 0x20) == want);
        };
        if (!std::ranges::equal(lower_case, text.substr(at, lower_case.size()), same)) return false;
        at += lower_case.size();
        return true;
    }

    void skip_separator() { static_cast<void>(take("_") || take(" ") || take("-")); }

    std::optional<int> number() {
        const std::size_t start = at;
        while (at < text.size() && is_digit(text[at])) ++at;
        if (at == start || at - start > 5) return std::nullopt;
        return static_cast<int>(parse_integer(text.substr(start, at - start)).value_or(0));
    }

    bool at_word_end() const { return at == text.size() || !is_letter(text[at]); }
};

/// Each of these reads one way to state a grid at the cursor, and says whether it was there.
bool read_cell(Cursor& cursor, NamedGrid& grid) {
    const std::optional<int> w = cursor.number();
    if (!w || !(cursor.take("x") || cursor.take("×") || cursor.take(" x "))) return false;
    const std::optional<int> h = cursor.number();
    if (!h || *w < least_named_side || *h < least_named_side || grid.cell) return false;
    cursor.take("px");
    grid.cell = Size{*w, *h};
    return true;
}

bool read_strip(Cursor& cursor, NamedGrid& grid) {
    if ((cursor.at > 0 && is_letter(cursor.text[cursor.at - 1])) || !cursor.take("strip")) return false;
    const std::optional<int> count = cursor.number();
    if (!count || *count < 1 || !cursor.at_word_end() || cursor.take("x") || grid.count) return false;
    grid.count = count;
    return true;
}

bool read_frames(Cursor& cursor, NamedGrid& grid) {
    const std::optional<int> count = cursor.number();
    if (!count || *count < 1) return false;
    cursor.skip_separator();
    if (!cursor.take("frames") || !cursor.at_word_end() || grid.count) return false;
    grid.count = count;
    return true;
}

/// `text` without the grid from `begin` to `end`, its brackets, and the separator that it leaves spare.
std::string without(std::string_view text, std::size_t begin, std::size_t end) {
    std::string_view before = text.substr(0, begin);
    std::string_view after = text.substr(end);
    if ((before.ends_with('(') && after.starts_with(')')) || (before.ends_with('[') && after.starts_with(']'))) {
        before.remove_suffix(1);
        after.remove_prefix(1);
    }
    if (after.empty() || name_separators.find(after[0]) != std::string_view::npos) {
        before = before.substr(0, before.find_last_not_of(name_separators) + 1);
    }
    return std::string(before).append(before.empty() ? trim(after, name_separators) : after);
}

void take_grid(Stem& stem) {
    for (std::size_t begin = 0; begin < stem.plain.size(); ++begin) {
        if (begin > 0 && is_digit(stem.plain[begin - 1])) continue;
        if (!is_digit(stem.plain[begin]) && (stem.plain[begin] | 0x20) != 's') continue;
        for (const auto read : {read_cell, read_strip, read_frames}) {
            Cursor cursor{stem.plain, begin};
            if (!read(cursor, stem.grid)) continue;
            Cursor tail = cursor;
            const std::optional<int> gap = read == read_cell && tail.take("_") ? tail.number() : std::nullopt;
            if (gap && tail.at == stem.plain.size()) {
                stem.grid.gap = gap;
                stem.without_gap = without(stem.plain, begin, tail.at);
            }
            stem.plain = without(stem.plain, begin, cursor.at);
            return take_grid(stem);
        }
    }
    if (!stem.grid.gap) stem.without_gap = stem.plain;
}

void take_number(Stem& stem) {
    std::string_view text = stem.plain;
    // "@2x" is a screen density: it stays in the name, after the number.
    const std::size_t at = text.rfind('@');
    const bool has_density =
        at != std::string_view::npos && at + 3 == text.size() && is_digit(text[at + 1]) && text.back() == 'x';
    const std::string_view density = has_density ? text.substr(at) : "";
    text.remove_suffix(density.size());

    const char opening = text.ends_with(')') ? '(' : text.ends_with(']') ? '[' : '\0';
    if (opening != '\0') text.remove_suffix(1);
    const std::size_t digits = text.find_last_not_of("0123456789") + 1;
    std::string_view base = text.substr(0, digits);
    if (opening != '\0' && !base.ends_with(opening)) return;
    // The 1 of "grass_4x1" is half of a size.
    if (base.size() >= 2 && base.back() == 'x' && is_digit(base[base.size() - 2])) return;
    stem.number = parse_integer(text.substr(digits));
    if (!stem.number) return;

    const bool f_is_a_word =
        base.size() == 1 || (base.size() > 1 && name_separators.find(base[base.size() - 2]) != std::string_view::npos);
    if (opening != '\0' || (f_is_a_word && (base.back() | 0x20) == 'f')) base.remove_suffix(1);
    base = base.substr(0, base.find_last_not_of(name_separators) + 1);
    if (Cursor word{base}; word.take("frame") && word.at == base.size()) base = {};
    stem.base = std::string(base).append(density);
}

}  // namespace

Stem parse_stem(std::string_view stem) {
    Stem parsed{.whole = std::string(stem), .plain = std::string(stem)};
    take_grid(parsed);
    take_number(parsed);
    return parsed;
}

std::vector<std::vector<int>> group_by_number(std::span<const Stem> stems) {
    std::vector<std::vector<int>> groups;
    std::unordered_map<std::string, std::size_t> group_of;
    for (int i = 0; i < count_of(stems); ++i) {
        const Stem& stem = stems[i];
        std::size_t group = groups.size();
        if (stem.number) {
            std::string key = fold_case(stem.base);
            if (stem.grid.cell) key += "/" + to_text(*stem.grid.cell);
            if (stem.grid.count) key += "/" + std::to_string(*stem.grid.count);
            group = group_of.try_emplace(std::move(key), group).first->second;
        }
        if (group == groups.size()) groups.emplace_back();
        groups[group].push_back(i);
    }
    for (std::vector<int>& group : groups) std::ranges::stable_sort(group, {}, [&](int i) { return stems[i].number; });
    return groups;
}

}  // namespace celmill

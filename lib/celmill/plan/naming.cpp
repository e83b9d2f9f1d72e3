#include "celmill/plan/naming.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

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
    const std::string_view density = density_suffix(text);
    if (!density.empty()) stem.grid.density = std::max(1, density[1] - '0');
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
    stem.separator = text.substr(base.size(), digits - base.size());
    if (Cursor word{base}; word.take("frame") && word.at == base.size()) base = {};
    stem.base = std::string(base).append(density);
}

/// A bare "2s" is no delay: it is as likely the length of the whole, or the 80s.
std::optional<Delay> read_delay(Cursor& cursor) {
    const std::string_view head = cursor.text.substr(0, cursor.at);
    const char before = head.empty() ? ' ' : head.back();
    const bool is_labelled = !is_letter(before) && (cursor.take("delay") || cursor.take("duration"));
    if (is_labelled && !cursor.take("=")) cursor.skip_separator();
    const std::optional<int> whole = cursor.number();
    if (!whole) return std::nullopt;
    Delay delay{*whole, 1};
    if (Cursor fraction = cursor; fraction.take(".") || fraction.take(",")) {
        const std::size_t start = fraction.at;
        if (const std::optional<int> digits = fraction.number()) {
            for (std::size_t i = start; i < fraction.at; ++i) delay.den *= 10;
            delay.num = delay.num * delay.den + *digits;
            cursor = fraction;
        }
    }
    const auto take_unit = [&](std::string_view unit) {
        Cursor after = cursor;
        after.take(" ");
        if (!after.take(unit) || !after.at_word_end()) return false;
        cursor = after;
        return true;
    };
    const bool has_fraction = delay.den > 1;
    const Delay as_milliseconds{delay.num, delay.den * 1000};
    if (take_unit("ms")) {
        // In "walk.1.100ms" the 1 is the frame.
        return has_fraction && !is_labelled && before != '(' ? std::nullopt : std::optional(as_milliseconds);
    }
    if (take_unit("s") || take_unit("sec"))
        return is_labelled || has_fraction || before == '(' ? std::optional(delay) : std::nullopt;
    // In "delay_3" the 3 is the frame.
    if (!is_labelled || std::ranges::none_of(head, is_digit)) return std::nullopt;
    return has_fraction ? delay : as_milliseconds;
}

void read_minus_signs(std::span<Stem> stems, std::span<const int> group) {
    std::set<std::string> separators;
    for (const int i : group) separators.insert(stems[i].separator);
    for (const int i : group) {
        Stem& stem = stems[i];
        // In "walk-1" it is only a hyphen.
        const bool may_be_sign = stem.separator.ends_with('-') && (stem.separator.size() > 1 || stem.plain[0] == '-');
        if (!may_be_sign || !separators.contains(stem.separator.substr(0, stem.separator.size() - 1))) continue;
        stem.separator.pop_back();
        stem.number = -stem.number.value_or(0);
    }
}

/// `group` is in numeric order. A lone file of another spelling is more likely a stray copy, so it stays to be
/// reported.
std::vector<std::vector<int>> split_by_spelling(std::span<const Stem> stems, std::vector<int> group) {
    if (std::ranges::adjacent_find(group, {}, [&](int i) { return stems[i].number; }) == group.end())
        return {std::move(group)};
    std::map<std::string, std::vector<int>> spelt;
    for (const int i : group) spelt[stems[i].separator].push_back(i);
    std::vector<std::vector<int>> groups;
    for (auto& [separator, members] : spelt) {
        if (members.size() == 1) return {std::move(group)};
        groups.push_back(std::move(members));
    }
    return groups;
}

}  // namespace

std::string_view density_suffix(std::string_view name) {
    const std::size_t at = name.rfind('@');
    const bool has_one =
        at != std::string_view::npos && at + 3 == name.size() && is_digit(name[at + 1]) && name.back() == 'x';
    return has_one ? name.substr(at) : "";
}

std::optional<Delay> take_delay(std::string& name) {
    for (std::size_t begin = 0; begin < name.size(); ++begin) {
        if (is_digit(name[begin]) ? begin > 0 && is_digit(name[begin - 1]) : (name[begin] | 0x20) != 'd') continue;
        Cursor cursor{name, begin};
        const std::optional<Delay> delay = read_delay(cursor);
        if (!delay) continue;
        name = without(name, begin, cursor.at);
        // GIMP says after the delay how a frame is drawn over the one before.
        for (const std::string_view disposal : {"(combine)", "(replace)"}) {
            if (const std::size_t at = name.find(disposal); at != std::string::npos)
                name = without(name, at, at + disposal.size());
        }
        return delay;
    }
    return std::nullopt;
}

std::optional<Stem> parse_table_or_nine_patch(std::string_view stem) {
    const auto named = [&](std::string_view name, NamedGrid grid) {
        const std::string plain(name);
        return Stem{.whole = std::string(stem), .grid = grid, .plain = plain, .without_gap = plain};
    };
    if (stem.ends_with(".9")) return named(stem.substr(0, stem.size() - 2), {.is_nine_patch = true});
    constexpr std::string_view table = "-table-";
    const std::size_t at = stem.rfind(table);
    if (at == std::string_view::npos) return std::nullopt;
    Cursor cursor{stem, at + table.size()};
    const int w = cursor.number().value_or(0);
    const int h = cursor.take("-") ? cursor.number().value_or(0) : 0;
    if (std::min(w, h) < least_named_side || cursor.at != stem.size()) return std::nullopt;
    return named(stem.substr(0, at), {.cell = Size{w, h}});
}

std::string grid_key(const NamedGrid& grid) {
    return (grid.cell ? "/" + to_text(*grid.cell) : "") + (grid.count ? "/" + std::to_string(*grid.count) : "");
}

Stem parse_stem(std::string_view stem) {
    Stem parsed{.whole = std::string(stem), .plain = std::string(stem)};
    take_grid(parsed);
    take_number(parsed);
    return parsed;
}

std::vector<std::vector<int>> group_by_number(std::span<Stem> stems) {
    std::vector<std::vector<int>> groups;
    std::unordered_map<std::string, std::size_t> group_of;
    for (int i = 0; i < count_of(stems); ++i) {
        const Stem& stem = stems[i];
        std::size_t group = groups.size();
        if (stem.number) {
            group = group_of.try_emplace(fold_case(stem.base) + grid_key(stem.grid), group).first->second;
        }
        if (group == groups.size()) groups.emplace_back();
        groups[group].push_back(i);
    }
    std::vector<std::vector<int>> series;
    for (std::vector<int>& group : groups) {
        read_minus_signs(stems, group);
        std::ranges::stable_sort(group, {}, [&](int i) { return stems[i].number; });
        append(series, split_by_spelling(stems, std::move(group)));
    }
    return series;
}

std::vector<int> check_numbering(std::span<const Numbered> series, const std::string& sprite, Diagnostics& diagnostics,
                                 bool is_in_engine) {
    // A clip names its files, so their numbers do not matter. Files that none plays are props or variants,
    // unless their name says otherwise.
    const bool may_have_gaps = is_in_engine && (std::ranges::any_of(series, &Numbered::is_played) ||
                                                kind_in_name(sprite) != SpriteKind::animation);
    // Frames get lost one or two at a time. With more missing, the files are a selection, or were exported in steps.
    const std::int64_t missing_in_all = series.back().number - series[0].number - (count_of(series) - 1);
    const bool is_sparse = missing_in_all > std::max(2, count_of(series) / 3);
    std::vector<int> kept{0};
    for (int i = 1; i < count_of(series); ++i) {
        const Numbered& before = series[kept.back()];
        const Numbered& member = series[i];
        if (member.number != before.number) kept.push_back(i);
        if (member.number == before.number + 1 || (member.number != before.number && may_have_gaps)) continue;
        Diagnostic fault{.file = member.file->path, .sprite = sprite, .frame = count_of(kept) - 1};
        if (member.number == before.number) {
            fault.rule = Rule::duplicate_number;
            fault.message =
                fmt::format("{} and {} are both number {} of '{}'", before.name, member.name, member.number, sprite);
            fault.hint = "rename or remove one, or use --series off";
        } else {
            const std::string missing = member.number == before.number + 2
                                            ? fmt::format("number {} is", before.number + 1)
                                            : fmt::format("numbers {} to {} are", before.number + 1, member.number - 1);
            fault.severity = is_sparse ? Severity::note : Severity::warning;
            fault.rule = Rule::frame_gap;
            fault.message =
                fmt::format("{} missing from '{}', between {} and {}", missing, sprite, before.name, member.name);
            fault.hint = "add what is missing, or renumber; if these are not frames, use --series off";
        }
        diagnostics.push_back(std::move(fault));
    }
    return kept;
}

bool numbers_are_sizes(std::int64_t first_number, Size first, std::int64_t last_number, Size last) {
    const auto is_a_side = [](std::int64_t number, Size size) { return number == size.w || number == size.h; };
    return first != last && is_a_side(first_number, first) && is_a_side(last_number, last);
}

}  // namespace celmill

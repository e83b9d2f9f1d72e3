#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>

#include "celmill/base/text.h"
#include "celmill/plan/naming.h"

namespace celmill {
namespace {

// The words that stand beside a number and say what it counts.
constexpr std::string_view frame_words = " frame frames frm f ";
constexpr std::string_view row_words = " row r y ";
constexpr std::string_view column_words = " column col c x ";
constexpr std::string_view view_words = " layer dir direction angle view cam camera ";
constexpr std::string_view subject_words =
    " p player char character npc enemy boss team level lvl lv stage world map room zone area chapter layer tier type"
    " variant skin v version set page slot ";
constexpr std::string_view action_words =
    " idle stand walk run jump hop fall duck crouch climb swim fly attack shoot hit hurt die dead death spin ";

bool is_among(std::string_view word, std::string_view list) {
    return !word.empty() && list.find(" " + fold_case(word) + " ") != std::string_view::npos;
}

std::string_view without_last_separators(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" _-.#([") + 1);
}

std::string_view without_first_separators(std::string_view text) {
    return text.substr(std::min(text.size(), text.find_first_not_of(" _-.#)]")));
}

std::string_view last_word(std::string_view text) {
    text = without_last_separators(text);
    return {std::find_if_not(text.rbegin(), text.rend(), is_letter).base(), text.end()};
}

std::string_view first_word(std::string_view text) {
    text = without_first_separators(text);
    return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

/// A name as numbers and the text around them, without its grid, density and delay.
struct SplitName {
    int index = 0;
    std::vector<std::string> texts;  ///< before each number, and after the last
    std::vector<std::string> digits;
    std::vector<std::int64_t> numbers;
    std::string density;
    std::string grid;
    bool has_delay = false;

    /// Equal for names that are the same around their first `count` numbers.
    std::string key(std::size_t count) const {
        return fold_case(join(std::span(texts).first(count), "/")) + "/" + density + grid;
    }
};

std::optional<SplitName> split_name(const Stem& stem, int index) {
    SplitName split{.index = index, .density = std::string(density_suffix(stem.plain)), .grid = grid_key(stem.grid)};
    std::string name = stem.plain.substr(0, stem.plain.size() - split.density.size());
    split.has_delay = take_delay(name).has_value();
    // GIMP's name for the first frame, and Photoshop's for a layer that was made from another.
    if (split.has_delay && name == "Background") name = "Frame 1";
    if (name.find("_Layer") != std::string::npos)
        name.resize(std::min({name.size(), name.find(" copy"), name.find("-copy")}));

    for (auto at = name.begin();;) {
        const auto start = std::find_if(at, name.end(), is_digit);
        split.texts.emplace_back(at, start);
        if (start == name.end()) break;
        at = std::find_if_not(start, name.end(), is_digit);
        const std::optional<std::int64_t> number = parse_integer(split.digits.emplace_back(start, at));
        if (!number) return std::nullopt;
        split.numbers.push_back(*number);
    }
    return split.numbers.empty() ? std::nullopt : std::optional(std::move(split));
}

/// Names with the same text around their numbers. A place is an index into the numbers of each.
using Family = std::vector<const SplitName*>;

std::vector<std::int64_t> numbers_at(const Family& family, int place) {
    std::vector<std::int64_t> numbers;
    for (const SplitName* name : family) numbers.push_back(name->numbers[place]);
    return numbers;
}

Family sorted_by(Family family, int place) {
    std::ranges::stable_sort(family, {}, [&](const SplitName* name) { return name->numbers[place]; });
    return family;
}

bool all_differ(const Family& family, int place) {
    const std::vector<std::int64_t> numbers = numbers_at(sorted_by(family, place), place);
    return std::ranges::adjacent_find(numbers) == numbers.end();
}

bool counts_by_one(const Family& family, int place) {
    const auto [least, most] = std::ranges::minmax(numbers_at(family, place));
    return most - least == count_of(family) - 1 && all_differ(family, place);
}

bool is_labelled(const Family& family, int place, std::string_view labels) {
    return is_among(last_word(family[0]->texts[place]), labels);
}

/// `family` is sorted by the number at `place`.
Evidence evidence_at(const Family& family, int place) {
    if (std::ranges::any_of(family, &SplitName::has_delay)) return Evidence::certain;
    const SplitName& first = *family[0];
    const std::string& before = first.texts[place];
    const std::string& after = first.texts[place + 1];
    const int count = count_of(family);
    const std::int64_t span = family.back()->numbers[place] - first.numbers[place];
    const bool has_gaps = span >= count;
    const bool is_part_of_a_size =
        (place > 0 && before == "x") || (after == "x" && place + 1 < count_of(first.numbers));
    if (is_part_of_a_size || (has_gaps && (count < 3 || span >= 2 * count))) return Evidence::none;

    const std::size_t padded_width = first.digits[place].starts_with('0') ? first.digits[place].size() : 0;
    if (is_labelled(family, place, frame_words) || padded_width >= 4) return Evidence::strong;
    const auto weak_from = [&](int least) { return count >= least && !has_gaps ? Evidence::weak : Evidence::none; };
    // The number in "level_2_sky" or "knight_2_idle" says which one.
    const bool follows_an_action = is_labelled(family, place, action_words);
    if (is_labelled(family, place, subject_words) || (!follows_an_action && is_among(first_word(after), action_words)))
        return weak_from(first.numbers[place] == 0 || padded_width >= 3 ? 3 : 5);
    const bool stands_alone = !before.empty() && !is_letter(before.back()) && (after.empty() || !is_letter(after[0]));
    return stands_alone || follows_an_action || padded_width >= 3 ? Evidence::strong : weak_from(3);
}

/// The name without the numbers at the `varying` places and the words that label them.
std::string shared_name(const SplitName& name, std::span<const int> varying, bool is_grid) {
    std::string shared;
    std::string piece;
    const auto add = [&](std::string_view text) {
        const std::string_view words = without_first_separators(text);
        if (words.empty()) return;
        if (!shared.empty()) shared += name_separators.find(text[0]) == std::string_view::npos ? '_' : text[0];
        shared += words;
    };
    for (int place = 0; place < count_of(name.numbers); ++place) {
        piece += name.texts[place];
        if (std::ranges::count(varying, place) == 0) {
            piece += name.digits[place];
            continue;
        }
        std::string_view text = without_last_separators(piece);
        const std::string_view word = last_word(text);
        if (is_grid || is_among(word, frame_words) || (place != varying[0] && is_among(word, view_words)))
            text.remove_suffix(word.size());
        add(without_last_separators(text));
        piece.clear();
    }
    add(piece + name.texts.back());
    return shared + name.density;
}

NamePattern pattern_of(const Family& in_order, std::string name, Evidence evidence) {
    NamePattern pattern{
        .numbers = std::vector<std::int64_t>(in_order.size()), .name = std::move(name), .evidence = evidence};
    for (const SplitName* each : in_order) pattern.members.push_back(each->index);
    std::iota(pattern.numbers.begin(), pattern.numbers.end(), 0);
    return pattern;
}

NamePattern counted_at(const Family& family, int place, std::span<const int> varying) {
    Family sorted = sorted_by(family, place);
    const Evidence evidence = evidence_at(sorted, place);
    // Photoshop numbers its files from the top layer down, and the animation runs from the bottom up.
    const std::vector<std::int64_t> layers = numbers_at(sorted, varying.back());
    const bool runs_backwards = is_labelled(family, varying.back(), " layer frame ") &&
                                std::ranges::adjacent_find(layers, std::less_equal()) == layers.end();
    if (runs_backwards) std::ranges::reverse(sorted);
    NamePattern pattern = pattern_of(sorted, shared_name(*sorted[0], varying, false), evidence);
    if (!runs_backwards) pattern.numbers = numbers_at(sorted, place);
    return pattern;
}

/// "walk_r0_c1" and "row-1-column-2" are the cells of one sheet. Two bare numbers are an animation and its frame.
std::optional<NamePattern> as_rows_and_columns(const Family& family, std::span<const int> varying) {
    if (varying.size() != 2) return std::nullopt;
    const bool row_is_first = is_labelled(family, varying[0], row_words);
    const int row = varying[row_is_first ? 0 : 1];
    const int column = varying[row_is_first ? 1 : 0];
    if (!is_labelled(family, row, row_words) || !is_labelled(family, column, column_words)) return std::nullopt;
    const Family sorted = sorted_by(sorted_by(family, column), row);
    return pattern_of(sorted, shared_name(*sorted[0], varying, true), Evidence::strong);
}

/// The place whose number alone tells the names apart, if the other numbers only go along with it.
std::optional<int> sole_counter(const Family& family, std::span<const int> varying) {
    if (all_differ(family, varying[0])) {
        const auto counter = std::ranges::find_if(varying, [&](int place) { return counts_by_one(family, place); });
        return counter == varying.end() ? varying[0] : *counter;
    }
    // A first number that rises now and then counts animations. One that goes up and down counts nothing.
    const int last = varying.back();
    if (counts_by_one(family, last) && !std::ranges::is_sorted(numbers_at(sorted_by(family, last), varying[0])))
        return last;
    return std::nullopt;
}

void add_patterns(const Family& family, std::vector<NamePattern>& patterns) {
    std::vector<int> varying;
    for (int place = 0; place < count_of(family[0]->numbers); ++place) {
        const auto differs = [&](const SplitName* name) { return name->numbers[place] != family[0]->numbers[place]; };
        if (std::ranges::any_of(family, differs)) varying.push_back(place);
    }
    if (varying.empty()) return;
    if (std::optional<NamePattern> grid = as_rows_and_columns(family, varying))
        return patterns.push_back(std::move(*grid));
    if (const std::optional<int> place = sole_counter(family, varying))
        return patterns.push_back(counted_at(family, *place, varying));
    if (varying.size() == 1) return;

    // One of the numbers tells several series apart: the first, unless the words say that it counts frames.
    const bool first_counts_frames = is_labelled(family, varying[0], frame_words) ||
                                     (varying.size() == 2 && is_labelled(family, varying[1], view_words) &&
                                      !is_labelled(family, varying[0], subject_words));
    std::map<std::int64_t, Family> parts;
    for (const SplitName* name : family) parts[name->numbers[varying[first_counts_frames ? 1 : 0]]].push_back(name);
    for (const auto& [number, part] : parts) add_patterns(part, patterns);
}

/// "intro_01_dawn" and "intro_02_noon" share only what stands before the number.
std::optional<NamePattern> with_captions(const Family& family) {
    if (family.size() < 2 || !all_differ(family, 0)) return std::nullopt;
    const Family sorted = sorted_by(family, 0);
    const SplitName head{
        .texts = {sorted[0]->texts[0], ""}, .digits = {""}, .numbers = {0}, .density = sorted[0]->density};
    const Evidence evidence = evidence_at(sorted, 0);
    const bool says_frames = evidence == Evidence::certain || is_labelled(family, 0, frame_words);
    NamePattern pattern =
        pattern_of(sorted, shared_name(head, std::array{0}, false), says_frames ? evidence : Evidence::none);
    pattern.numbers = numbers_at(sorted, 0);
    return pattern;
}

}  // namespace

std::vector<std::vector<NamePattern>> find_name_patterns(std::span<const Stem* const> stems) {
    std::vector<SplitName> names;
    for (int i = 0; i < count_of(stems); ++i) {
        if (std::optional<SplitName> name = split_name(*stems[i], i)) names.push_back(std::move(*name));
    }
    std::map<std::string, Family> families;
    for (const SplitName& name : names) families[name.key(name.texts.size())].push_back(&name);

    std::vector<std::vector<NamePattern>> found;
    std::map<std::string, Family> unmatched;
    for (const auto& [key, family] : families) {
        if (family.size() == 1) {
            unmatched[family[0]->key(1)].push_back(family[0]);
        } else {
            add_patterns(family, found.emplace_back());
        }
    }
    for (const auto& [key, family] : unmatched) {
        if (std::optional<NamePattern> pattern = with_captions(family)) found.push_back({std::move(*pattern)});
    }
    return found;
}

}  // namespace celmill

// Takes apart the frame names of an Aseprite export.

#include <algorithm>

#include "celmill/base/file_system.h"
#include "celmill/base/text.h"
#include "celmill/import/aseprite/export.h"
#include "celmill/import/importers.h"

namespace celmill::readers {
namespace {

constexpr std::string_view label_separators = " _-.#/:|";
constexpr int most_numbers_in_name = 4;
constexpr std::size_t most_phrase_words = 16;

/// The runs of letters, and of digits.
std::vector<std::string_view> name_words(std::string_view text) {
    const auto is_wordy = [](char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; };
    std::vector<std::string_view> found;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t start = at;
        const bool digits = is_digit(text[at]);
        while (at < text.size() && (digits ? is_digit(text[at]) : is_wordy(text[at]))) ++at;
        if (at > start) found.push_back(text.substr(start, at - start));
        at = std::max(at, start + 1);
    }
    return found;
}

std::string phrase_key(std::span<const std::string_view> phrase) {
    std::string key;
    for (const std::string_view word : phrase) key.append(word) += ' ';
    return key;
}

/// `text` without the part from `first` to `last`, which are views of it, and without that part's brackets.
std::string cut_out(std::string_view text, std::string_view first, std::string_view last) {
    std::string_view before = text.substr(0, first.data() - text.data());
    std::string_view after = text.substr(last.data() + last.size() - text.data());
    if ((before.ends_with('(') && after.starts_with(')')) || (before.ends_with('[') && after.starts_with(']'))) {
        before.remove_suffix(1);
        after.remove_prefix(1);
    }
    before = trim(before, label_separators);
    after = trim(after, label_separators);
    return std::string(before).append(before.empty() || after.empty() ? "" : " ").append(after);
}

struct CountedName {
    std::string label;
    std::optional<int> number;
};

/// Which number of a name counts the frames: 0 is the first, and -1 the last.
using Counter = int;

CountedName take_counter(const std::string& stem, Counter counter, const PhraseIndex& known) {
    std::vector<std::string_view> numbers = name_words(stem);
    std::erase_if(numbers, [](std::string_view word) { return !is_digit(word[0]); });
    const int index = counter < 0 ? count_of(numbers) + counter : counter;
    if (index < 0 || index >= count_of(numbers) || numbers[index].size() > 8) return {stem};
    std::string label = cut_out(stem, numbers[index], numbers[index]);
    // The 2 of "Layer 2" counts no frames.
    if (const auto whole = known.find_in(stem)) {
        const auto kept = known.find_in(label);
        if (!kept || kept->phrase != whole->phrase) return {stem};
    }
    return {std::move(label), static_cast<int>(parse_integer(numbers[index]).value_or(0))};
}

/// How much the numbers behave as a count of frames.
int counting_score(std::span<const CountedName> names) {
    int score = 0;
    for (std::size_t i = 1; i < names.size(); ++i) {
        const CountedName& before = names[i - 1];
        const CountedName& name = names[i];
        if (!before.number || !name.number) continue;
        if (name.label != before.label) {
            score += *name.number == *before.number + 1 || *name.number == 0 ? 1 : 0;
        } else if (*name.number > *before.number) {
            score += *name.number == *before.number + 1 ? 4 : 2;
        } else if (*name.number == *before.number && *name.number != 0) {
            score -= 4;
        }
    }
    return score;
}

class FrameNameParser {
public:
    FrameNameParser(std::span<const Tag> tags, std::span<const std::string> layers) {
        const auto add_known = [&](const std::string& name) {
            if (!std::ranges::all_of(name, is_digit)) known_.add(name);
        };
        for (const Tag& tag : tags) {
            add_known(tag.name);
            tags_.add(tag.name);
            int& longest = tag_lengths_[tag.name];
            longest = std::max(longest, tag.length());
        }
        for (const std::string& layer : layers) {
            add_known(layer);
            layers_.add(layer);
        }
    }

    FrameNames parse(std::span<const Region> frames) const {
        std::vector<std::string> stems;
        for (const Region& frame : frames) stems.push_back(stem_of_frame(frame.name));
        FrameNames parsed{.read_as_files = std::set(stems.begin(), stems.end()).size() == stems.size()};
        const std::vector<CountedName> names = counted(stems);
        for (int place = 0; place < count_of(names); ++place) {
            const CountedName& name = names[place];
            if (name.number && take_counter(stems[place], -1, known_).label != name.label) parsed.read_as_files = false;
            if (place == 0 || name.label != names[place - 1].label ||
                name.number.has_value() != names[place - 1].number.has_value() ||
                (name.number && name.number <= names[place - 1].number)) {
                parsed.runs.push_back({.label = name.label, .is_numbered = name.number.has_value()});
            }
            FrameRun& run = parsed.runs.back();
            run.numbers.push_back(name.number.value_or(count_of(run.places)));
            run.places.push_back(place);
        }
        for (FrameRun& run : parsed.runs) split_label(run);
        return parsed;
    }

private:
    std::vector<CountedName> counted(std::span<const std::string> stems) const {
        std::vector<CountedName> best;
        for (const std::string& stem : stems) best.push_back({stem});
        // A lone name shows no counting, but its last number is still most likely its frame's.
        int best_score = stems.size() == 1 ? -1 : 0;
        for (int i = 0; i < 2 * most_numbers_in_name; ++i) {
            const Counter counter = i < most_numbers_in_name ? -1 - i : i - most_numbers_in_name;
            std::vector<CountedName> names;
            for (const std::string& stem : stems) names.push_back(take_counter(stem, counter, known_));
            if (const int score = counting_score(names); score > best_score) {
                best_score = score;
                best = std::move(names);
            }
        }
        return best;
    }

    /// By default a label is "title (layer) #tag".
    void split_label(FrameRun& run) const {
        run.title = run.label;
        const std::size_t open = run.label.rfind(" (");
        const std::size_t close = run.label.find(')', open);
        if (close != std::string::npos) {
            run.layer = run.label.substr(open + 2, close - open - 2);
            run.title.erase(open, close + 1 - open);
        }
        take_tag(run);
        if (const auto layer = run.layer.empty() ? layers_.find_in(run.title) : std::nullopt) {
            run.layer = layer->phrase;
            run.title = layer->rest;
        }
    }

    void take_tag(FrameRun& run) const {
        const std::size_t mark = run.title.find(" #");
        if (mark != std::string::npos && tag_lengths_.contains(run.title.substr(mark + 2))) {
            run.tag = run.title.substr(mark + 2);
            run.title.resize(mark);
        } else if (const auto tag = tags_.find_in(run.title)) {
            // A document may be named after one of its tags.
            if (run.is_numbered && count_of(run.places) > tag_lengths_.at(tag->phrase)) return;
            run.tag = tag->phrase;
            run.title = mark != std::string::npos ? run.title.substr(0, mark) : tag->rest;
        }
    }

    PhraseIndex known_;
    PhraseIndex tags_;
    PhraseIndex layers_;
    std::map<std::string, int> tag_lengths_;
};

}  // namespace

void PhraseIndex::add(const std::string& phrase) {
    const std::vector<std::string_view> parts = name_words(phrase);
    if (parts.empty() || parts.size() > most_phrase_words) return;
    phrases_.try_emplace(phrase_key(parts), phrase);
    lengths_.insert(parts.size());
}

std::optional<PhraseIndex::Match> PhraseIndex::find_in(std::string_view text) const {
    const std::vector<std::string_view> parts = name_words(text);
    for (const std::size_t length : lengths_) {
        for (std::size_t end = parts.size(); end >= length; --end) {
            const auto found = phrases_.find(phrase_key(std::span(parts).subspan(end - length, length)));
            if (found != phrases_.end())
                return Match{found->second, cut_out(text, parts[end - length], parts[end - 1])};
        }
    }
    return std::nullopt;
}

std::string stem_of_frame(const std::string& name) {
    const std::string extension = extension_of(name);
    const std::size_t length = name.size() - (names_a_picture(extension) ? extension.size() + 1 : 0);
    return normal_name(trim(std::string_view(name).substr(0, length), label_separators));
}

FrameNames parse_frame_names(std::span<const Region> frames, std::span<const Tag> tags,
                             std::span<const std::string> layers) {
    return FrameNameParser(tags, layers).parse(frames);
}

}  // namespace celmill::readers

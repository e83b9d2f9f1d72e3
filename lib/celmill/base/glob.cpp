#include "celmill/base/glob.h"

#include <algorithm>
#include <set>

#include "celmill/base/bytes.h"
#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

constexpr std::string_view wildcards = "*?[";

/// The length of the item at the front of `pattern` if it matches `c`, else 0.
std::size_t match_item(std::u32string_view pattern, char32_t c) {
    const std::size_t close = pattern[0] == '[' ? pattern.find(']', 2) : std::u32string_view::npos;
    if (close == std::u32string_view::npos) return pattern[0] == '?' || pattern[0] == c ? 1 : 0;
    const bool negated = pattern[1] == '!' || pattern[1] == '^';
    bool found = false;
    for (std::size_t i = negated ? 2 : 1; i < close; ++i) {
        const char32_t first = pattern[i];
        if (i + 2 < close && pattern[i + 1] == '-') i += 2;
        found = found || (c >= first && c <= pattern[i]);
    }
    return found != negated ? close + 1 : 0;
}

/// Follows every place in the text that the pattern so far can reach, so there is no exponential search.
bool match_glob(std::u32string_view pattern, std::u32string_view text) {
    std::vector<char> reached(text.size() + 1);
    reached[0] = 1;
    while (!pattern.empty()) {
        const auto first = static_cast<std::size_t>(std::ranges::find(reached, 1) - reached.begin());
        if (first == reached.size()) return false;
        std::size_t length = 1;
        if (pattern.starts_with(U"**/")) {
            for (std::size_t t = first; t < text.size(); ++t) reached[t + 1] = reached[t + 1] != 0 || text[t] == '/';
            length = 3;
        } else if (pattern[0] == '*') {
            std::ranges::fill(std::span(reached).subspan(first), 1);
        } else {
            for (std::size_t t = text.size(); t-- > first;) {
                const std::size_t matched = reached[t] != 0 ? match_item(pattern, text[t]) : 0;
                reached[t + 1] = matched > 0;
                length = std::max(length, matched);
            }
            reached[first] = 0;
        }
        pattern.remove_prefix(length);
    }
    return reached.back() != 0;
}

/// The runs of plain characters, each of which is in every text that the pattern matches.
std::vector<std::string_view> literals_of(std::string_view pattern) {
    std::vector<std::string_view> literals;
    while (!pattern.empty()) {
        const std::size_t end = std::min(pattern.find_first_of(wildcards), pattern.size());
        if (end > 0) literals.push_back(pattern.substr(0, end));
        pattern.remove_prefix(end);
        const std::size_t close = pattern.starts_with('[') ? pattern.find(']', 2) : std::string_view::npos;
        const std::size_t skipped = close != std::string_view::npos ? close + 1 : pattern.starts_with("**/") ? 3 : 1;
        pattern.remove_prefix(std::min(skipped, pattern.size()));
    }
    return literals;
}

bool is_glob(std::string_view pattern) {
    return pattern.find_first_of(wildcards) != std::string_view::npos;
}

bool matches_without_braces(std::string_view pattern, std::string_view text) {
    return pattern == text || (is_glob(pattern) && match_glob(code_points(pattern), code_points(text)));
}

/// The places of the brace, the commas and the closing brace of the first group that has a comma; or none.
std::vector<std::size_t> first_brace_group(std::string_view pattern) {
    std::vector<std::vector<std::size_t>> open;
    std::vector<std::size_t> first;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] == '{') open.emplace_back();
        if (open.empty() || std::string_view("{,}").find(pattern[at]) == std::string_view::npos) continue;
        open.back().push_back(at);
        if (pattern[at] != '}') continue;
        if (open.back().size() > 2 && (first.empty() || open.back()[0] < first[0])) first = open.back();
        open.pop_back();
    }
    return first;
}

}  // namespace

std::vector<std::string> expand_braces(std::string_view pattern) {
    constexpr std::size_t most_bytes = 4 << 20;
    std::vector<std::string> expanded;
    std::vector<std::string> pending{std::string(pattern)};
    for (std::size_t bytes = 0; !pending.empty();) {
        const std::string next = std::move(pending.back());
        pending.pop_back();
        const std::vector<std::size_t> marks = first_brace_group(next);
        if (marks.empty()) expanded.push_back(next);
        for (std::size_t i = marks.size(); i-- > 1;) {
            pending.push_back(next.substr(0, marks[0]) + next.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                              next.substr(marks.back() + 1));
            bytes += pending.back().size() + sizeof(std::string);
            if (bytes > most_bytes)
                fail(Rule::limit, "the glob's braces stand for names past the limit of 4 MiB",
                     "use fewer groups, or *");
        }
    }
    // A name may really have braces and commas in it.
    if (expanded.size() > 1) expanded.emplace_back(pattern);
    return expanded;
}

bool glob_matches(std::string_view pattern, std::string_view text) {
    if (pattern.find('{') == std::string_view::npos) return matches_without_braces(pattern, text);
    return std::ranges::any_of(expand_braces(pattern),
                               [&](const std::string& each) { return matches_without_braces(each, text); });
}

bool any_glob_matches(std::span<const std::string> patterns, std::string_view text) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return glob_matches(pattern, text); });
}

GlobSet::GlobSet(const std::vector<std::string>& patterns) {
    for (int i = 0; i < count_of(patterns); ++i) {
        append(patterns_, expand_braces(patterns[i]));
        owners_.resize(patterns_.size(), i);
    }
    std::unordered_map<std::string_view, int> uses;
    for (const std::string& pattern : patterns_) {
        if (!is_glob(pattern)) continue;
        for (const std::string_view literal : literals_of(pattern)) ++uses[literal];
    }
    std::set<std::size_t> lengths;
    for (int i = 0; i < count_of(patterns_); ++i) {
        by_pattern_.emplace(patterns_[i], i);
        if (!is_glob(patterns_[i])) continue;
        const std::vector<std::string_view> literals = literals_of(patterns_[i]);
        if (literals.empty()) {
            without_literal_.push_back(i);
            continue;
        }
        const std::string_view rarest = std::ranges::min(
            literals, {}, [&](std::string_view literal) { return std::pair{uses[literal], -count_of(literal)}; });
        by_literal_.emplace(digest(rarest), i);
        lengths.insert(rarest.size());
    }
    literal_lengths_.assign(lengths.begin(), lengths.end());
}

std::vector<int> GlobSet::matching(std::string_view text) const {
    std::vector<int> found = without_literal_;
    const auto add = [&](auto range) {
        for (auto each = range.first; each != range.second; ++each) found.push_back(each->second);
    };
    add(by_pattern_.equal_range(std::string(text)));
    for (const std::size_t length : literal_lengths_) {
        for (std::size_t at = 0; at + length <= text.size(); ++at)
            add(by_literal_.equal_range(digest(text.substr(at, length))));
    }
    std::erase_if(found, [&](int index) { return !matches_without_braces(patterns_[index], text); });
    for (int& index : found) index = owners_[index];
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

}  // namespace celmill

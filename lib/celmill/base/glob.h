#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace celmill {

/// `*` matches any run of characters, `/` too; `?` one character; `[a-z]` one of a set; `**/` any folders, or none;
/// `{a,b}` either. A name matches itself.
bool glob_matches(std::string_view pattern, std::string_view text);
bool any_glob_matches(std::span<const std::string> patterns, std::string_view text);

/// The globs without `{a,b}` that together match the same. Throws an `Error` if they are past a limit.
std::vector<std::string> expand_braces(std::string_view pattern);

/// Many globs, indexed so that a name is tried against the few that could match it.
class GlobSet {
public:
    GlobSet() = default;
    explicit GlobSet(const std::vector<std::string>& patterns);

    /// The indexes of the patterns that match, in order.
    std::vector<int> matching(std::string_view text) const;

private:
    std::vector<std::string> patterns_;  ///< with their braces expanded
    std::vector<int> owners_;            ///< for each of `patterns_`, the index of the pattern it came from
    std::unordered_multimap<std::string, int> by_pattern_;
    std::unordered_multimap<std::uint64_t, int> by_literal_;  ///< each glob under the digest of its rarest literal
    std::vector<std::size_t> literal_lengths_;
    std::vector<int> without_literal_;
};

}  // namespace celmill

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/diagnostic.h"

/// A baseline is the findings that a project has accepted, so that only new ones fail its check.
namespace celmill {

/// One finding, identified by its sprite, its rule and its pixels, so that frame numbers, animation names and paths
/// may change.
struct BaselineEntry {
    std::string sprite;
    Rule rule{};
    std::optional<std::uint64_t> pixels;  ///< if absent, the file and the message identify the finding
    std::string file;                     ///< the name alone, and only without `pixels`
    Severity severity = Severity::warning;
    std::string message;

    auto operator<=>(const BaselineEntry&) const = default;
};

using Baseline = std::vector<BaselineEntry>;

/// Whether a baseline can hold the finding. A baseline holds the rules that `--allow` can silence.
bool is_acceptable(const Diagnostic& finding);

/// `frames` has the digest of each frame of the finding's sprite, and is empty if it has no sprite.
BaselineEntry baseline_entry(const Diagnostic& finding, std::span<const std::uint64_t> frames);

struct BaselineMatch {
    std::vector<bool> is_accepted;  ///< for each finding
    Baseline unused;
};

/// An entry accepts one finding, of its own severity or less. So a second empty frame is reported, though it looks the
/// same.
BaselineMatch match_baseline(const Baseline& baseline, std::span<const BaselineEntry> found);

/// Sorted, with one line for each entry.
std::string baseline_text(Baseline baseline);

/// Throws an `Error` for anything but a baseline of a version that it knows.
Baseline parse_baseline(std::string_view text);

}  // namespace celmill

#include "celmill/qa/baseline.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "celmill/base/bytes.h"
#include "celmill/base/file_system.h"
#include "celmill/base/geometry.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill {
namespace {

// Committed files hold digests, so a change to how any is made needs a new version.
constexpr int baseline_version = 1;
constexpr std::size_t digest_digits = 16;

std::uint64_t digest_of_digests(std::span<const std::uint64_t> digests) {
    Bytes bytes;
    for (const std::uint64_t each : digests) append_integer(bytes, each, sizeof each, Endian::little);
    return digest(bytes);
}

std::optional<std::uint64_t> digest_of_finding(const Diagnostic& finding, std::span<const std::uint64_t> frames) {
    // The budget is about all sprites together, and only names the largest.
    if (frames.empty() || finding.rule == Rule::flash_budget) return {};
    const int frame = finding.frame.value_or(-1);
    if (frame >= 0 && frame < count_of(frames)) {
        // A gap lies between two frames, and losing either makes it another gap.
        const bool is_gap = finding.rule == Rule::frame_gap && frame > 0;
        return is_gap ? digest_of_digests(frames.subspan(frame - 1, 2)) : frames[frame];
    }
    std::vector<std::uint64_t> sorted(frames.begin(), frames.end());
    std::ranges::sort(sorted);
    return digest_of_digests(sorted);
}

/// What must be equal for an entry to accept a finding. The message is a part if there are no pixels, or if asked for.
auto matching_key(const BaselineEntry& entry, bool with_message) {
    return std::tuple{std::string_view(entry.sprite), entry.rule, entry.pixels, std::string_view(entry.file),
                      with_message || !entry.pixels ? std::string_view(entry.message) : std::string_view()};
}

Json entry_json(const BaselineEntry& entry) {
    Json json = Json::object({{"sprite", entry.sprite}, {"rule", id_of(entry.rule)}});
    if (entry.pixels) json["pixels"] = fmt::format("{:016x}", *entry.pixels);
    if (!entry.file.empty()) json["file"] = entry.file;
    json["severity"] = name_of(entry.severity);
    json["message"] = entry.message;
    return json;
}

std::uint64_t parse_digest(const std::string& text) {
    constexpr int hexadecimal = 16;
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    if (text.size() != digest_digits || std::from_chars(text.data(), end, value, hexadecimal).ptr != end)
        fail(Rule::bad_json, fmt::format("\"pixels\" must be {} hexadecimal digits", digest_digits));
    return value;
}

Severity parse_severity(std::string_view text) {
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
        if (name_of(severity) == text) return severity;
    }
    fail(Rule::bad_json, "\"severity\" must be note, warning or error");
}

BaselineEntry parse_baseline_entry(const Json& json) {
    as_object(json, "it");
    BaselineEntry entry{.sprite = string_at(json, "sprite"),
                        .rule = parse_allowable_rule(string_at(json, "rule")),
                        .severity = parse_severity(string_at(json, "severity")),
                        .message = string_at(json, "message")};
    if (find_member(json, "pixels") != nullptr) entry.pixels = parse_digest(string_at(json, "pixels"));
    if (find_member(json, "file") != nullptr) entry.file = string_at(json, "file");
    return entry;
}

}  // namespace

bool is_acceptable(const Diagnostic& finding) {
    static const std::vector<std::string> ids = allowable_rule_ids();
    return std::ranges::binary_search(ids, id_of(finding.rule));
}

BaselineEntry baseline_entry(const Diagnostic& finding, std::span<const std::uint64_t> frames) {
    const std::optional<std::uint64_t> pixels = digest_of_finding(finding, frames);
    // Text is kept as it will be read back: valid UTF-8, in one spelling on every system.
    return {.sprite = normal_name(finding.sprite),
            .rule = finding.rule,
            .pixels = pixels,
            .file = pixels ? "" : normal_name(Path(finding.file).filename().string()),
            .severity = finding.severity,
            .message = normal_name(finding.message)};
}

BaselineMatch match_baseline(const Baseline& baseline, std::span<const BaselineEntry> found) {
    BaselineMatch match{.is_accepted = std::vector<bool>(found.size())};
    std::vector<bool> is_used(baseline.size());
    // Findings with an unchanged message match first, so that of two with one key the new one is reported.
    for (const bool with_message : {true, false}) {
        std::multimap<std::pair<decltype(matching_key({}, false)), Severity>, std::size_t> unused;
        for (std::size_t i = 0; i < baseline.size(); ++i) {
            if (!is_used[i])
                unused.emplace(std::pair{matching_key(baseline[i], with_message), baseline[i].severity}, i);
        }
        for (std::size_t i = 0; i < found.size(); ++i) {
            const auto key = matching_key(found[i], with_message);
            const auto entry = unused.lower_bound({key, found[i].severity});
            if (match.is_accepted[i] || entry == unused.end() || entry->first.first != key) continue;
            match.is_accepted[i] = true;
            is_used[entry->second] = true;
            unused.erase(entry);
        }
    }
    for (std::size_t i = 0; i < baseline.size(); ++i) {
        if (!is_used[i]) match.unused.push_back(baseline[i]);
    }
    return match;
}

std::string baseline_text(Baseline baseline) {
    std::ranges::sort(baseline, {}, [](const BaselineEntry& entry) {
        return std::tuple{
            std::string_view(entry.sprite),  id_of(entry.rule), entry.pixels, std::string_view(entry.file),
            std::string_view(entry.message), entry.severity};
    });
    std::vector<std::string> lines;
    for (const BaselineEntry& entry : baseline) lines.push_back("\n    " + to_line(entry_json(entry)));
    return fmt::format("{{\n  \"version\": {},\n  \"accepted\": [{}\n  ]\n}}\n", baseline_version, join(lines, ","));
}

Baseline parse_baseline(std::string_view text) {
    const Json root = parse_json(text);
    if (find_member(root, "accepted") == nullptr)
        fail(Rule::bad_json, "it is not a baseline", "make one with 'celmill check --write-baseline FILE'");
    if (const int version = integer_at(root, "version", 1, std::numeric_limits<int>::max());
        version > baseline_version) {
        fail(Rule::bad_json,
             fmt::format("the baseline is of version {}, and this celmill reads {}", version, baseline_version),
             "use a newer celmill");
    }
    Baseline baseline;
    for (const Json& json : array_at(root, "accepted")) {
        try {
            baseline.push_back(parse_baseline_entry(json));
        } catch (const Error& error) {
            fail(Rule::bad_json, fmt::format("entry {}: {}", baseline.size() + 1, error.what()),
                 "delete the entry, or write the file again with --write-baseline");
        }
    }
    return baseline;
}

}  // namespace celmill

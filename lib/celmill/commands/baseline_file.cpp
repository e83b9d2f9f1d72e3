#include "celmill/commands/baseline_file.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "celmill/config/project.h"
#include "celmill/pipeline/single_file.h"

namespace celmill {
namespace {

/// An entry for each finding that can have one.
Baseline entries_for(const Diagnostics& findings, const CheckedArt& art) {
    Baseline entries;
    for (const Diagnostic& finding : findings) {
        if (!is_acceptable(finding)) continue;
        const auto frames = art.frames.find(finding.sprite);
        entries.push_back(
            baseline_entry(finding, frames == art.frames.end() ? std::span<const std::uint64_t>() : frames->second));
    }
    return entries;
}

Diagnostic unneeded_entries(const Baseline& unused, const Path& path) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> named;
    for (const BaselineEntry& entry : unused)
        named.push_back(fmt::format("{} in '{}'", id_of(entry.rule), entry.sprite.empty() ? entry.file : entry.sprite));
    return {.severity = Severity::note,
            .rule = Rule::unmatched_entry,
            .file = path.generic_string(),
            .message = fmt::format("{} {} no longer needed: {}", unused.size(),
                                   unused.size() == 1 ? "entry is" : "entries are", list_first(named, most_named)),
            .hint = "write the file again with --write-baseline"};
}

bool is_baseline(ByteView bytes) {
    return succeeds([&] { parse_baseline(decode_text(bytes)); });
}

}  // namespace

Baseline read_baseline(const FileSystem& files, const Path& path) {
    if (!files.exists(path)) {
        fail_at(path.generic_string(), Rule::unreadable, "there is no such baseline",
                "make it with --write-baseline " + path.generic_string());
    }
    try {
        return parse_baseline(read_text(files, path));
    } catch (const Error& error) {
        fail_at(path.generic_string(), error);
    }
}

void apply_baseline(const Baseline& baseline, const Path& path, const CheckedArt& art, CheckReport& report) {
    BaselineMatch match = match_baseline(baseline, entries_for(report.findings, art));
    Diagnostics fresh;
    std::size_t entry = 0;
    for (Diagnostic& finding : report.findings) {
        if (!is_acceptable(finding) || !match.is_accepted[entry++]) fresh.push_back(std::move(finding));
    }
    report.accepted = count_of(report.findings) - count_of(fresh);
    report.findings = std::move(fresh);
    std::erase_if(match.unused, [&](const BaselineEntry& unused) { return !art.covers(unused); });
    if (!match.unused.empty()) report.findings.push_back(unneeded_entries(match.unused, path));
}

void write_baseline(FileSystem& files, const Path& path, const Inputs& inputs, const CheckedArt& art,
                    CheckReport& report) {
    if (path.filename() == project_file_name) fail_overwrites_input(path, "the baseline");
    Baseline earlier;
    // A baseline among the art was listed with it, but is no art.
    const bool has_earlier = files.is_file(path) && succeeds([&] { earlier = read_baseline(files, path); });
    if (!has_earlier) guard_single_file(inputs, path, "the baseline");

    Baseline entries = entries_for(report.findings, art);
    report.accepted = count_of(entries);
    Baseline kept = match_baseline(earlier, entries).unused;
    std::erase_if(kept, art.covers);
    append(entries, std::move(kept));
    const std::string text = baseline_text(std::move(entries));
    Diagnostics notes = keep_foreign_file(files, path, source_of(text), [&] { return is_baseline(files.read(path)); });
    save_file(files, path, text);
    std::erase_if(report.findings, is_acceptable);
    append(report.findings, std::move(notes));
}

}  // namespace celmill

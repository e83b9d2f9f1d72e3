#include "celmill/commands/review.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/inputs.h"
#include "celmill/base/text.h"
#include "celmill/config/project.h"
#include "celmill/pipeline/safe_write.h"
#include "celmill/qa/baseline.h"
#include "celmill/qa/check.h"

namespace celmill {
namespace {

/// What a baseline must know of a run, besides its findings.
struct CheckedArt {
    std::map<std::string, std::vector<std::uint64_t>> frames;  ///< the digests of each sprite's frames
    bool has_all_sprites = false;                              ///< so one that is not among `frames` is gone
    bool has_all_animations = false;

    /// Whether the run would have found the entry, were it still true.
    bool covers(const BaselineEntry& entry) const {
        return has_all_animations && (has_all_sprites || frames.contains(entry.sprite));
    }
};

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

Diagnostics unneeded_entries(const Baseline& unused, const Path& path) {
    if (unused.empty()) return {};
    constexpr std::size_t most_named = 3;
    std::vector<std::string> named;
    for (const BaselineEntry& entry : unused)
        named.push_back(fmt::format("{} in '{}'", id_of(entry.rule), entry.sprite.empty() ? entry.file : entry.sprite));
    return {{.severity = Severity::note,
             .rule = Rule::unmatched_entry,
             .file = path.generic_string(),
             .message = fmt::format("{} {} no longer needed: {}", unused.size(),
                                    unused.size() == 1 ? "entry is" : "entries are", list_first(named, most_named)),
             .hint = "write the file again with --write-baseline"}};
}

/// Throws an `Error` that names the file.
Baseline read_baseline(const FileSystem& files, const Path& path) {
    if (!files.exists(path)) {
        fail_at(path.generic_string(), Rule::unreadable, "there is no such baseline",
                "make it with --write-baseline " + path.generic_string());
    }
    return blaming(path, [&] { return parse_baseline(read_text(files, path)); });
}

/// Takes the findings that `baseline` accepts out of the report, and returns a note if it has unused entries.
Diagnostics apply_baseline(const Baseline& baseline, const Path& path, const CheckedArt& art, CheckReport& report) {
    BaselineMatch match = match_baseline(baseline, entries_for(report.findings, art));
    Diagnostics fresh;
    std::size_t entry = 0;
    for (Diagnostic& finding : report.findings) {
        if (!is_acceptable(finding) || !match.is_accepted[entry++]) fresh.push_back(std::move(finding));
    }
    report.accepted = count_of(report.findings) - count_of(fresh);
    report.findings = std::move(fresh);
    std::erase_if(match.unused, [&](const BaselineEntry& unused) { return !art.covers(unused); });
    return unneeded_entries(match.unused, path);
}

/// Accepts all the findings that can be, and takes them out of the report. An earlier baseline there keeps the entries
/// that the run does not cover. Throws an `Error` if the file is any other of the `inputs`. Returns a note if the
/// file was backed up.
Diagnostics write_baseline(FileSystem& files, const Path& path, const Inputs& inputs, const CheckedArt& art,
                           CheckReport& report) {
    if (path.filename() == project_file_name) fail_overwrites_input(path, "the baseline");
    Baseline earlier;
    // A baseline among the art was listed with it, but is no art.
    const bool has_earlier = files.is_file(path) && succeeds([&] { earlier = read_baseline(files, path); });
    if (!has_earlier) guard_single_file(inputs, path, "the baseline");

    Baseline entries = entries_for(report.findings, art);
    report.accepted = count_of(entries);
    Baseline kept = match_baseline(earlier, entries).unused;
    std::erase_if(kept, [&](const BaselineEntry& entry) { return art.covers(entry); });
    append(entries, std::move(kept));
    const std::string text = baseline_text(std::move(entries));
    Diagnostics notes = keep_foreign_file(files, path, source_of(text), [&] { return has_earlier; });
    save_file(files, path, text);
    std::erase_if(report.findings, is_acceptable);
    return notes;
}

/// The device options as a build applies them: with no compression if a format cannot hold it.
DeviceOptions device_as_written(const Settings& settings) {
    DeviceOptions device = settings.exports.device;
    device.compress = device.compress && all_hold_compressed(settings.to);
    return device;
}

std::vector<std::uint64_t> frame_digests(const Sprite& sprite, Workers& workers) {
    std::vector<std::uint64_t> digests(sprite.frames.count());
    workers.for_each(count_of(digests), [&](int frame) { digests[frame] = digest(sprite.frames.at(frame).pixels); });
    return digests;
}

}  // namespace

CheckReport check_project(const Project& project, Workers& workers, const BaselinePaths& baselines) {
    const std::optional<std::int64_t> budget = project.settings().qa.budget;
    const bool has_baseline = !baselines.read.empty() || !baselines.write.empty();
    const Baseline baseline = baselines.read.empty() ? Baseline() : read_baseline(project.files(), baselines.read);
    PlannedArt art = plan_art(project, workers);
    ArtChecker checker(project, art.sprites, workers);
    auto results = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
        checker.check(sprite, settings);
        return std::pair(budget ? flash_use(sprite, device_as_written(settings), workers) : FlashUse{sprite.name},
                         has_baseline ? frame_digests(sprite, workers) : std::vector<std::uint64_t>());
    });
    CheckReport report{.findings = checker.compare(std::move(art.diagnostics)), .strict = project.settings().strict};
    CheckedArt checked{.has_all_animations = project.settings().only_animations.empty()};
    std::vector<FlashUse> uses;
    for (auto& [use, digests] : results) {
        report.sprites.push_back(use.sprite);
        checked.frames[use.sprite] = std::move(digests);
        uses.push_back(std::move(use));
    }
    if (budget) append(report.findings, project.filtered(check_budget(std::move(uses), *budget)));
    if (!has_baseline) return report;

    checked.has_all_sprites = project.selection().is_all() && std::ranges::all_of(report.findings, is_acceptable);
    Diagnostics notes = baselines.write.empty()
                            ? apply_baseline(baseline, baselines.read, checked, report)
                            : write_baseline(project.files(), baselines.write, art.inputs, checked, report);
    append(report.findings, project.filtered(std::move(notes)));
    return report;
}

std::vector<PreviewItem> load_preview_items(const Project& project, PlannedArt& art, Workers& workers,
                                            bool with_findings, const SiblingSource& siblings,
                                            const std::function<void(PreviewItem&)>& on_load) {
    ArtChecker checker(project, art.sprites, workers, with_findings);
    std::vector<PreviewItem> items = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
        checker.check(sprite, settings);
        PreviewItem item{std::move(sprite), settings.qa, device_as_written(settings), {}, settings.allow};
        if (on_load) on_load(item);
        return item;
    });
    const Diagnostics findings = checker.compare(art.diagnostics, siblings);
    for (PreviewItem& item : items) {
        const auto own = std::ranges::equal_range(findings, item.sprite.name, {}, &Diagnostic::sprite);
        item.findings.assign(own.begin(), own.end());
    }
    return items;
}

}  // namespace celmill

#include "celmill/commands/review.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/inputs.h"
#include "celmill/base/text.h"
#include "celmill/config/project.h"
#include "celmill/export/formats.h"
#include "celmill/load/load.h"
#include "celmill/pipeline/frame_spool.h"
#include "celmill/pipeline/safe_write.h"
#include "celmill/qa/baseline.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// The one picture that the sprite is cut from, if its frames' places are counted from that picture's corner.
std::shared_ptr<PictureFile> only_sheet(const SpritePlan& plan) {
    const bool has_one = plan.pictures.size() == 1 && !plan.pictures[0].file->options().region;
    return has_one ? plan.pictures[0].file : nullptr;
}

SpriteSummary summary_under(const Settings& settings, const CheckedSprite& checked, PictureFile* sheet) {
    SpriteSummary summary = summarise(checked, [&] { return sheet != nullptr ? sheet->first_frame() : Frame(); });
    const ReadOptions& read = settings.read;
    summary.states_ground = read.open.key_color || read.background;
    summary.is_resized |= read.fit || read.scale != Scale();
    return summary;
}

/// The rules read each frame of a short animation several times, and only sample a long one.
std::optional<Sprite> decoded_once(const Sprite& sprite, Workers& workers) {
    constexpr int most_frames = 256;
    if (holds_pixels(sprite) || sprite.frames.count() > most_frames) return {};
    Sprite copy = sprite;
    copy.frames = FrameSpool(SIZE_MAX).keep(sprite.frames, workers, most_held_bytes);
    return copy;
}

/// Plans all that is in the folders of those sprites.
std::vector<SpritePlan> plan_folders_of(std::span<const std::string> names, const Project& project, Workers& workers) {
    std::set<std::string> folders;
    for (const std::string& name : names) folders.emplace(folder_of(name));
    Selection selection{.files = &project.files()};
    for (std::string folder : folders) {
        std::ranges::replace_if(folder, [](char each) { return each == '[' || each == '{'; }, '?');
        selection.globs.push_back(name_in(folder, "*"));
    }
    Inputs inputs = project.inputs();
    ProbeCache cache;
    Diagnostics unasked;
    return plan_art(project, list_art(project, inputs, workers, unasked), selection, inputs, cache, workers, unasked);
}

/// Runs the rules on each sprite as it is loaded, and then those that compare a sprite with its siblings.
class ArtChecker {
public:
    /// Borrows the project and the workers. Without `runs_rules`, the findings are only those of reading.
    ArtChecker(const Project& project, std::span<const SpritePlan> plans, Workers& workers, bool runs_rules = true)
        : project_(project), workers_(workers), runs_rules_(runs_rules) {
        for (const SpritePlan& plan : plans) slots_[plan.name].sheet = runs_rules ? only_sheet(plan) : nullptr;
    }

    /// Runs the rules that need no other sprite. Call it once for each planned sprite, from any thread.
    void check(const Sprite& sprite, const Settings& settings) {
        Slot& slot = slots_.at(sprite.name);
        slot.animations = sprite.animations;
        slot.stated_at = sprite.origin.stated_at;
        if (!runs_rules_) return;
        const std::optional<Sprite> decoded = decoded_once(sprite, workers_);
        CheckedSprite checked(decoded ? *decoded : sprite, settings.qa, settings.exports.device, workers_);
        slot.summary = summary_under(settings, checked, std::exchange(slot.sheet, nullptr).get());
        slot.is_checked = true;
        slot.findings = check_sprite(checked);
        // The animations that `--animation` left out may play those frames.
        if (!settings.only_animations.empty())
            std::erase_if(slot.findings, [](const Diagnostic& finding) { return finding.rule == Rule::unused_frame; });
    }

    /// Runs the rest, and returns all findings by sprite, with the `diagnostics` of reading and without the allowed
    /// ones. If only some sprites were asked for, it gets the siblings that matter from `siblings`, or else loads them.
    Diagnostics compare(Diagnostics diagnostics, const SiblingSource& siblings = {}) {
        append(diagnostics, find_slips(siblings));
        Diagnostics findings;
        for (Diagnostic& each : as_findings(std::move(diagnostics))) {
            if (const auto found = slots_.find(each.sprite); found != slots_.end()) {
                const Slot& slot = found->second;
                if (is_allowed_by(slot.animations, each)) continue;
                if (each.stated_at.empty()) each.stated_at = slot.stated_at;
                // Only the pixels tell props from frames, and planning has not read them.
                const bool is_of_series = each.rule == Rule::frame_gap || each.rule == Rule::size_mismatch;
                if (is_of_series && slot.summary && slot.summary->is_props) each.severity = Severity::note;
            }
            findings.push_back(std::move(each));
        }
        for (auto& [name, slot] : slots_) append(findings, std::move(slot.findings));
        std::ranges::stable_sort(findings, {}, &Diagnostic::sprite);
        findings = project_.filtered(std::move(findings));
        drop_effects_of_slips(findings);
        return findings;
    }

private:
    struct Slot {
        std::shared_ptr<PictureFile> sheet;  ///< until the sprite is checked
        std::optional<SpriteSummary> summary;
        bool is_checked = false;
        std::vector<Animation> animations;
        Place stated_at;
        Diagnostics findings;
    };

    void load_siblings(std::span<const std::string> names) {
        std::map<std::string_view, std::vector<SpritePlan*>> folders;
        std::vector<SpritePlan> plans = plan_folders_of(names, project_, workers_);
        std::ranges::sort(plans, NaturalOrder(), &SpritePlan::name);
        for (SpritePlan& plan : plans) folders[folder_of(plan.name)].push_back(&plan);
        std::set<const SpritePlan*> wanted;
        for (const auto& [name, folder] : folders) {
            for (int i = 0; i < count_of(folder); ++i) {
                const std::optional<SpriteSummary>& summary = slots_[folder[i]->name].summary;
                if (summary && depends_on_siblings(*summary))
                    for_each_sibling(folder, i, [&](const SpritePlan* plan) { wanted.insert(plan); });
            }
        }
        workers_.for_each(count_of(plans), [&](int i) {
            std::optional<SpriteSummary>& summary = slots_.at(plans[i].name).summary;
            if (!summary && wanted.contains(&plans[i])) summary = summarise_plan(std::move(plans[i]), workers_);
        });
    }

    Diagnostics find_slips(const SiblingSource& siblings) {
        std::vector<std::string> undecided;
        for (const auto& [name, slot] : slots_) {
            if (slot.summary && depends_on_siblings(*slot.summary)) undecided.push_back(name);
        }
        const bool has_all = project_.selection().is_all() && project_.settings().only_animations.empty();
        if (siblings) {
            for (const std::string& name : undecided) {
                for (const SpriteSummary& sibling : siblings(name)) slots_[sibling.name].summary = sibling;
            }
        } else if (!has_all && !undecided.empty()) {
            load_siblings(undecided);
        }
        std::vector<SpriteSummary> summaries;
        for (const auto& [name, slot] : slots_) summaries.push_back(slot.summary.value_or(SpriteSummary{name}));
        Diagnostics slips = find_export_slips(summaries);
        std::erase_if(slips, [&](const Diagnostic& slip) { return !slots_.at(slip.sprite).is_checked; });
        return slips;
    }

    const Project& project_;
    Workers& workers_;
    bool runs_rules_;
    std::map<std::string, Slot, NaturalOrder> slots_;
};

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
    device.compress = device.compress && std::ranges::all_of(settings.to, &Capacity::compressed, &Format::can_hold);
    return device;
}

std::vector<std::uint64_t> frame_digests(const Sprite& sprite, Workers& workers) {
    std::vector<std::uint64_t> digests(sprite.frames.count());
    workers.for_each(count_of(digests), [&](int frame) { digests[frame] = digest(sprite.frames.at(frame).pixels); });
    return digests;
}

}  // namespace

SpriteSummary summarise_plan(SpritePlan plan, Workers& workers) {
    SpriteSummary summary{plan.name};
    const SharedSettings settings = plan.settings;
    const std::shared_ptr<PictureFile> sheet = only_sheet(plan);
    succeeds([&] {
        Diagnostics unasked;
        const Sprite sprite = load_sprite(std::move(plan), workers, unasked);
        summary = summary_under(*settings, {sprite, settings->qa, settings->exports.device, workers}, sheet.get());
    });
    return summary;
}

CheckReport check_project(const Project& project, Workers& workers, const BaselinePaths& baselines) {
    const std::optional<std::int64_t> budget = project.settings().qa.budget;
    const bool has_baseline = !baselines.read.empty() || !baselines.write.empty();
    const Baseline baseline = baselines.read.empty() ? Baseline() : read_baseline(project.files(), baselines.read);
    PlannedArt art = plan_art(project, workers);
    ArtChecker checker(project, art.sprites, workers);
    auto results = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
        checker.check(sprite, settings);
        FlashUse use{sprite.name, sprite.origin.file, 0};
        if (budget) {
            Job job(sprite.name, {&sprite}, settings.exports, workers);
            use.bytes = budget_bytes(job, settings.to);
        }
        return std::pair(std::move(use), has_baseline ? frame_digests(sprite, workers) : std::vector<std::uint64_t>());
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

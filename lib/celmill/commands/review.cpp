#include "celmill/commands/review.h"

#include <algorithm>

#include "celmill/commands/baseline_file.h"
#include "celmill/qa/check.h"

namespace celmill {
namespace {

/// The options under which the sprite takes the flash that a build counts.
DeviceOptions device_as_written(const Settings& settings) {
    DeviceOptions device = settings.exports.device;
    device.compress = device.compress && all_hold_compressed(settings.to);
    return device;
}

Diagnostics check_narrowed(const Sprite& sprite, const Settings& settings, Workers& workers) {
    Diagnostics findings = check_sprite(sprite, settings.qa, settings.exports.device, workers);
    // The animations that were left out may play those frames.
    if (!settings.only_animations.empty())
        std::erase_if(findings, [](const Diagnostic& finding) { return finding.rule == Rule::unused_frame; });
    return findings;
}

struct SpriteResult {
    FlashUse use;
    Diagnostics findings;
    std::vector<Animation> animations;
    std::vector<std::uint64_t> digests;  ///< of its frames, for a baseline
};

std::vector<std::uint64_t> frame_digests(const Sprite& sprite, Workers& workers) {
    std::vector<std::uint64_t> digests(sprite.frames.count());
    workers.for_each(count_of(digests), [&](int frame) { digests[frame] = digest(sprite.frames.at(frame).pixels); });
    return digests;
}

/// Whether every sprite of the project was read, so that one which is not in the report is gone.
bool has_checked_all(const Project& project, const CheckReport& report) {
    return project.selection().is_all() && std::ranges::all_of(report.findings, is_acceptable);
}

}  // namespace

CheckReport check_project(const Project& project, Workers& workers, const BaselinePaths& baselines) {
    const std::optional<std::int64_t> budget = project.settings().qa.budget;
    const bool has_baseline = !baselines.read.empty() || !baselines.write.empty();
    const Baseline baseline = baselines.read.empty() ? Baseline() : read_baseline(project.files(), baselines.read);
    PlannedArt art = plan_art(project, workers);
    auto results = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
        return SpriteResult{budget ? flash_use(sprite, device_as_written(settings), workers) : FlashUse{sprite.name},
                            check_narrowed(sprite, settings, workers), sprite.animations,
                            has_baseline ? frame_digests(sprite, workers) : std::vector<std::uint64_t>()};
    });
    std::erase_if(art.diagnostics, [&](const Diagnostic& diagnostic) {
        const auto result =
            std::ranges::lower_bound(results, diagnostic.sprite, {},
                                     [](const SpriteResult& each) -> const std::string& { return each.use.sprite; });
        return result != results.end() && result->use.sprite == diagnostic.sprite &&
               is_allowed_by(result->animations, diagnostic);
    });
    CheckReport report{.findings = std::move(art.diagnostics), .strict = project.settings().strict};
    CheckedArt checked;
    std::vector<FlashUse> uses;
    for (auto& [use, findings, animations, digests] : results) {
        report.sprites.push_back(use.sprite);
        checked.frames[use.sprite] = std::move(digests);
        uses.push_back(std::move(use));
        append(report.findings, std::move(findings));
    }
    std::ranges::stable_sort(report.findings, {}, &Diagnostic::sprite);
    if (budget) append(report.findings, check_budget(std::move(uses), *budget));
    project.filter_diagnostics(report.findings);
    if (!has_baseline) return report;

    checked.covers = [&, has_all = has_checked_all(project, report)](const BaselineEntry& entry) {
        return project.settings().only_animations.empty() && (has_all || checked.frames.contains(entry.sprite));
    };
    if (baselines.write.empty()) {
        apply_baseline(baseline, baselines.read, checked, report);
    } else {
        write_baseline(project.files(), baselines.write, art.inputs, checked, report);
    }
    project.filter_diagnostics(report.findings);
    return report;
}

std::vector<PreviewItem> load_preview_items(const Project& project, PlannedArt& art, Workers& workers,
                                            bool with_findings) {
    std::vector<PreviewItem> items = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
        Diagnostics findings = with_findings ? check_narrowed(sprite, settings, workers) : Diagnostics();
        project.filter_diagnostics(findings);
        return PreviewItem{std::move(sprite), settings.qa, device_as_written(settings), std::move(findings),
                           settings.allow};
    });
    for (const Diagnostic& diagnostic : art.diagnostics) {
        const auto item =
            std::ranges::lower_bound(items, diagnostic.sprite, {},
                                     [](const PreviewItem& each) -> const std::string& { return each.sprite.name; });
        if (item != items.end() && item->sprite.name == diagnostic.sprite &&
            !is_allowed_by(item->sprite.animations, diagnostic))
            item->findings.push_back(diagnostic);
    }
    return items;
}

}  // namespace celmill

#include "celmill/project/review.h"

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

}  // namespace

CheckReport check_project(const Project& project, Workers& workers) {
    const std::optional<std::int64_t> budget = project.settings().qa.budget;
    PlannedArt art = plan_art(project, workers);
    auto checked = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& settings) {
        FlashUse use = budget ? flash_use(sprite, device_as_written(settings), workers) : FlashUse{sprite.name};
        return std::pair{std::move(use), check_narrowed(sprite, settings, workers)};
    });
    CheckReport report{.findings = std::move(art.diagnostics), .strict = project.settings().strict};
    std::vector<FlashUse> uses;
    for (auto& [use, findings] : checked) {
        report.sprites.push_back(use.sprite);
        uses.push_back(std::move(use));
        append(report.findings, std::move(findings));
    }
    std::ranges::stable_sort(report.findings, {}, &Diagnostic::sprite);
    if (budget) append(report.findings, check_budget(std::move(uses), *budget));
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
        if (item != items.end() && item->sprite.name == diagnostic.sprite) item->findings.push_back(diagnostic);
    }
    return items;
}

}  // namespace celmill

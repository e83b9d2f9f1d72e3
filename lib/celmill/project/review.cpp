#include "celmill/project/review.h"

#include <map>

#include "celmill/project/art.h"
#include "celmill/qa/check.h"

namespace celmill {
namespace {

Diagnostics check_narrowed(Sprite& sprite, const Settings& settings, Workers& workers) {
    narrow_animations(sprite, settings);
    Diagnostics findings = check_sprite(sprite, settings.qa, settings.exports.device, workers);
    // The animations that were left out may play those frames.
    if (!settings.only_animations.empty())
        std::erase_if(findings, [](const Diagnostic& finding) { return finding.rule == Rule::unused_frame; });
    return findings;
}

}  // namespace

CheckReport check_project(const Project& project, Workers& workers) {
    const std::optional<std::int64_t> budget = project.settings().qa.budget;
    CheckReport report{.strict = project.settings().strict};
    auto checked = map_sprites(project, workers, report.findings, [&](Sprite& sprite, const Settings& settings) {
        FlashUse use = budget ? flash_use(sprite, settings.exports.device, workers) : FlashUse{sprite.name};
        return std::pair{std::move(use), check_narrowed(sprite, settings, workers)};
    });
    std::vector<FlashUse> uses;
    for (auto& [use, findings] : checked) {
        report.sprites.push_back(use.sprite);
        uses.push_back(std::move(use));
        append(report.findings, std::move(findings));
    }
    std::ranges::stable_sort(report.findings, {}, &Diagnostic::sprite);
    if (budget) append(report.findings, check_budget(std::move(uses), *budget));
    project.sift(report.findings);
    return report;
}

std::vector<PreviewItem> load_preview_items(const Project& project, Workers& workers, bool with_findings,
                                            Diagnostics& diagnostics) {
    std::vector<PreviewItem> items =
        map_sprites(project, workers, diagnostics, [&](Sprite& sprite, const Settings& settings) {
            narrow_animations(sprite, settings);
            Diagnostics findings = with_findings ? check_narrowed(sprite, settings, workers) : Diagnostics();
            project.sift(findings);
            return PreviewItem{std::move(sprite), settings.qa, settings.exports.device, std::move(findings)};
        });
    for (const Diagnostic& diagnostic : diagnostics) {
        const auto item =
            std::ranges::lower_bound(items, diagnostic.sprite, {},
                                     [](const PreviewItem& each) -> const std::string& { return each.sprite.name; });
        if (item != items.end() && item->sprite.name == diagnostic.sprite) item->findings.push_back(diagnostic);
    }
    return items;
}

}  // namespace celmill

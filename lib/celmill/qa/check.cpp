#include "celmill/qa/check.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "celmill/base/text.h"
#include "celmill/device/device_sprite.h"
#include "celmill/qa/rules/rules.h"

namespace celmill {
namespace {

/// A rule has one of the three functions.
struct Rule {
    std::string_view id;
    Severity severity = Severity::warning;
    void (*of_sprite)(Subject&) = nullptr;
    void (*of_animation)(Subject&, const Animation&) = nullptr;
    void (*of_motion)(Subject&, const Animation&) = nullptr;  ///< not for tile sets, fonts and variants
};

constexpr std::array rules{
    Rule{.id = "cut-through", .of_sprite = find_cut_through},
    Rule{.id = "blank-frame", .of_motion = find_blank_frames},
    Rule{.id = "repeated-frame", .severity = Severity::note, .of_motion = find_repeated_frames},
    Rule{.id = "loop-seam", .of_motion = find_loop_seam},
    Rule{.id = "jitter", .of_motion = find_jitter},
    Rule{.id = "stray-pixel", .of_sprite = find_stray_pixels},
    Rule{.id = "unused-frame", .severity = Severity::note, .of_sprite = find_unused_frames},
    Rule{.id = "fps-above-refresh", .of_animation = find_fps_above_refresh},
    Rule{.id = "uneven-cadence", .of_animation = find_uneven_cadence},
    Rule{.id = "flash", .of_animation = find_flashes},
    Rule{.id = "lost-in-1bit", .of_sprite = find_losses_in_one_bit},
    Rule{.id = "too-big-for-screen", .of_sprite = find_too_big_for_screen},
    Rule{.id = "bus-too-slow", .of_animation = find_bus_too_slow},
};

constexpr std::string_view budget_rule = "flash-budget";

}  // namespace

Diagnostics check_sprite(const Sprite& sprite, const QaOptions& options, const DeviceOptions& device,
                         Workers& workers) {
    Subject subject(sprite, options, device, workers);
    Diagnostics findings;
    for (const Rule& rule : rules) {
        if (rule.of_sprite != nullptr) rule.of_sprite(subject);
        for (const Animation& animation : sprite.animations) {
            if (rule.of_animation != nullptr) rule.of_animation(subject, animation);
            if (rule.of_motion != nullptr && subject.is_animated()) rule.of_motion(subject, animation);
        }
        for (Diagnostic& finding : subject.take_findings()) {
            finding.rule = rule.id;
            finding.severity = rule.severity;
            findings.push_back(std::move(finding));
        }
    }
    return findings;
}

FlashUse flash_use(const Sprite& sprite, const DeviceOptions& device, Workers& workers) {
    return {sprite.name, sprite.origin.file, flash_bytes(sprite, to_device(sprite, device, workers))};
}

Diagnostics check_budget(std::vector<FlashUse> uses, std::int64_t budget) {
    constexpr std::size_t most_named = 3;
    std::int64_t total = 0;
    for (const FlashUse& use : uses) total += use.bytes;
    if (total <= budget) return {};
    std::ranges::stable_sort(uses, std::greater(), &FlashUse::bytes);
    std::vector<std::string> largest;
    for (const FlashUse& use : std::span(uses).first(std::min(uses.size(), most_named)))
        largest.push_back(fmt::format("'{}' ({})", use.sprite, use.bytes));
    return {{.rule = std::string(budget_rule),
             .file = uses[0].file,
             .sprite = uses[0].sprite,
             .message = fmt::format("the sprites take {} bytes of flash, {} over the budget of {}; largest: {}", total,
                                    total - budget, budget, join(largest, ", ")),
             .hint = "try --compress or --fit, or leave art out with --exclude"}};
}

std::vector<std::string> check_rule_ids() {
    std::vector<std::string> ids{std::string(budget_rule)};
    for (const Rule& rule : rules) ids.emplace_back(rule.id);
    return ids;
}

}  // namespace celmill

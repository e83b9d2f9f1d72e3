#include "celmill/commands/art_checker.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "celmill/load/load.h"
#include "celmill/pipeline/run_length.h"
#include "celmill/qa/check.h"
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
    copy.frames = run_length_coded(sprite.frames, workers, most_held_bytes);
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

ArtChecker::ArtChecker(const Project& project, std::span<const SpritePlan> plans, Workers& workers, bool runs_rules)
    : project_(project), workers_(workers), runs_rules_(runs_rules) {
    for (const SpritePlan& plan : plans) slots_[plan.name].sheet = runs_rules ? only_sheet(plan) : nullptr;
}

void ArtChecker::check(const Sprite& sprite, const Settings& settings) {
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

void ArtChecker::load_siblings(std::span<const std::string> names) {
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

Diagnostics ArtChecker::find_slips(const SiblingSource& siblings) {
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

Diagnostics ArtChecker::compare(Diagnostics diagnostics, const SiblingSource& siblings) {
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

}  // namespace celmill

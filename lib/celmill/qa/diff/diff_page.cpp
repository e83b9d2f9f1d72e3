// Gathers what lib/web/diff shows: see data.js there.
#include <array>
#include <set>

#include "celmill/base/json.h"
#include "celmill/qa/diff/diff_report.h"
#include "celmill/qa/page/sprite_json.h"
#include "celmill/qa/page/standalone.h"

namespace celmill {
namespace {

/// The animations that a change shows in. Changed frames that none plays get one of their own.
std::vector<AnimationPair> animations_to_show(const SpriteDiff& diff) {
    std::set<std::string_view> named;
    std::set<int> unplayed;
    std::set<int> unplayed_before;
    for (const Change& change : diff.changes) {
        named.insert(change.animations.begin(), change.animations.end());
        (change.kind == ChangeKind::frames_removed ? unplayed_before : unplayed)
            .insert(change.frames.begin(), change.frames.end());
    }
    std::vector<AnimationPair> shown;
    for (const AnimationPair& pair : diff.animations) {
        if (named.contains(pair.name())) shown.push_back(pair);
        for (const int frame : pair.after ? pair.after->frames() : std::vector<int>()) unplayed.erase(frame);
        for (const int frame : pair.before ? pair.before->frames() : std::vector<int>()) unplayed_before.erase(frame);
    }
    for (const int frame : unplayed) unplayed_before.insert(diff.match.old_of[frame]);
    unplayed_before.erase(FrameMatch::none);
    const auto slide_show = [](const std::set<int>& frames) -> std::optional<Animation> {
        if (frames.empty()) return {};
        return Animation{"unplayed frames", entries_of(std::vector(frames.begin(), frames.end())), Rate(2)};
    };
    if (!unplayed.empty() || !unplayed_before.empty())
        shown.push_back({slide_show(unplayed_before), slide_show(unplayed)});
    return shown.empty() ? diff.animations : shown;
}

Json reviewed_sprite_json(const SpriteDiff& diff, PageResources& resources, Workers& workers) {
    std::optional<Sprite> before = diff.before;
    std::optional<Sprite> after = diff.after;
    if (before) before->animations.clear();
    if (after) after->animations.clear();
    const auto place_in = [](std::optional<Sprite>& side, const std::optional<Animation>& animation) {
        if (!animation) return Json();
        side->animations.push_back(*animation);
        return Json(side->animations.size() - 1);
    };
    Json json = sprite_diff_json(diff);
    for (const AnimationPair& pair : animations_to_show(diff))
        json["pairs"].push_back(Json::array({place_in(before, pair.before), place_in(after, pair.after)}));
    const std::array<Screen, 1> ideal_timing{};
    json["before"] = before ? page_sprite_json(*before, ideal_timing, resources, workers) : Json();
    json["after"] = after ? page_sprite_json(*after, ideal_timing, resources, workers) : Json();
    json["marks"] = before && after ? page_frames_json(changed_frames(diff), resources, workers) : Json();
    return json;
}

}  // namespace

ByteSource diff_page(const Diff& diff, std::vector<std::string> hidden_folders, Workers& workers) {
    const auto resources = std::make_shared<PageResources>();
    Json::array_t sprites(diff.sprites.size());
    workers.for_each(count_of(sprites),
                     [&](int i) { sprites[i] = reviewed_sprite_json(diff.sprites[i], *resources, workers); });
    Json data = Json::object({{"totals", diff_totals(diff)}, {"sprites", std::move(sprites)}});
    return standalone_page("diff/page.html", std::move(data), resources, std::move(hidden_folders));
}

}  // namespace celmill

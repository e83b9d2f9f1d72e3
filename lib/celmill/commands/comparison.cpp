#include <cstdint>
#include <map>
#include <set>

#include "celmill/commands/review.h"
#include "celmill/pipeline/frame_spool.h"

namespace celmill {
namespace {

/// Takes out the plans that make one sprite from the same bytes on both sides, and counts them.
int drop_equal_plans(std::vector<SpritePlan>& before, std::vector<SpritePlan>& after) {
    std::map<std::uint64_t, const SpritePlan*> old_plans;
    std::set<const SpritePlan*> equal;
    for (const SpritePlan& plan : before) old_plans.emplace(plan.digest(false), &plan);
    for (const SpritePlan& plan : after) {
        if (const auto old = old_plans.extract(plan.digest(false))) equal.insert({old.mapped(), &plan});
    }
    for (std::vector<SpritePlan>* side : {&before, &after})
        std::erase_if(*side, [&](const SpritePlan& plan) { return equal.contains(&plan); });
    return count_of(equal) / 2;
}

/// One side of a comparison.
class ComparedArt {
public:
    ComparedArt(const Project& project, PlannedArt& art, Workers& workers) {
        const FrameSpool spool;
        for (auto& [fingerprint, sprite] :
             map_sprites(project, art, workers, [&](Sprite& each, const Settings& /*own*/) {
                 Fingerprint made(each, workers);
                 spool.put_aside(each, workers);
                 return std::pair(std::move(made), std::move(each));
             })) {
            fingerprints_.push_back(std::move(fingerprint));
            sprites_.push_back(std::move(sprite));
        }
    }

    std::span<const Fingerprint> fingerprints() const { return fingerprints_; }

    /// Gives up the sprite of one of `fingerprints`. Empty for null.
    std::optional<Sprite> take(const Fingerprint* fingerprint) {
        if (fingerprint == nullptr) return {};
        return std::move(sprites_[fingerprint - fingerprints_.data()]);
    }

private:
    std::vector<Fingerprint> fingerprints_;
    std::vector<Sprite> sprites_;
};

}  // namespace

Comparison compare_projects(const Project& before, const Project& after, Workers& workers) {
    ProbeCache probes;
    PlannedArt old_art = plan_art(before, workers, &probes);
    PlannedArt new_art = plan_art(after, workers, &probes);
    // Only a loaded sprite tells whether it has an animation for `--animation`.
    const int equal = after.settings().only_animations.empty() ? drop_equal_plans(old_art.sprites, new_art.sprites) : 0;
    ComparedArt was(before, old_art, workers);
    ComparedArt now(after, new_art, workers);
    Diagnostics diagnostics = std::move(old_art.diagnostics);
    append(diagnostics, std::move(new_art.diagnostics));
    std::vector<SpritePair> pairs = pair_sprites(was.fingerprints(), now.fingerprints());
    Diff diff{.unchanged = equal + count_of(pairs)};
    // What only one side has is a difference, not a fault.
    if (diff.unchanged > 0)
        std::erase_if(diagnostics, [](const Diagnostic& each) { return each.rule == Rule::no_match; });
    std::erase_if(pairs, [](const SpritePair& pair) { return !may_differ(pair); });
    if (!has_failure(diagnostics)) {
        diff.sprites.resize(pairs.size());
        workers.for_each(count_of(pairs), [&](int i) {
            diff.sprites[i] = compare_sprites(pairs[i], was.take(pairs[i].before), now.take(pairs[i].after), workers);
        });
        std::erase_if(diff.sprites, [](const SpriteDiff& each) { return each.changes.empty(); });
        diff.unchanged -= count_of(diff.sprites);
    }
    return {std::move(diff), std::move(diagnostics), {std::move(old_art.inputs), std::move(new_art.inputs)}};
}

}  // namespace celmill

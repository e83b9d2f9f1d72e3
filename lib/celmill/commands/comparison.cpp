#include "celmill/commands/comparison.h"

#include <map>
#include <set>

#include "celmill/pipeline/art.h"

namespace celmill {
namespace {

/// One side of a comparison.
class ComparedArt {
public:
    ComparedArt(const Project& project, Workers& workers) : project_(project), art_(plan_art(project, workers)) {
        std::vector<SpritePlan> plans = art_.sprites;
        fingerprints_ = map_sprites(project, art_, workers, [&](Sprite& sprite, const Settings& /*own*/) {
            return Fingerprint(sprite, workers);
        });
        art_.sprites = std::move(plans);
    }

    std::span<const Fingerprint> fingerprints() const { return fingerprints_; }
    PlannedArt& art() { return art_; }

    /// Loads the sprites on this side of `pairs`. Warnings were given the first time, so it keeps only failures.
    void load(std::span<const SpritePair> pairs, const Fingerprint* SpritePair::* side, Workers& workers,
              Diagnostics& failures) {
        std::set<std::string_view> names;
        for (const SpritePair& pair : pairs) {
            if (pair.*side != nullptr) names.insert((pair.*side)->name);
        }
        std::erase_if(art_.sprites, [&](const SpritePlan& plan) { return !names.contains(plan.name); });
        if (art_.sprites.empty()) return;
        art_.diagnostics.clear();
        for (Sprite& sprite : map_sprites(project_, art_, workers,
                                          [](Sprite& each, const Settings& /*own*/) { return std::move(each); })) {
            const std::string name = sprite.name;
            loaded_.emplace(name, std::move(sprite));
        }
        if (has_failure(art_.diagnostics)) append(failures, std::move(art_.diagnostics));
    }

    /// Empty for null.
    std::optional<Sprite> sprite_of(const Fingerprint* fingerprint) const {
        if (fingerprint == nullptr) return {};
        const Sprite& sprite = loaded_.at(fingerprint->name);
        if (sprite.frames.count() != count_of(fingerprint->frames))
            fail_at(sprite.origin.file, Rule::unreadable, "it changed while it was being compared", "compare again");
        return sprite;
    }

private:
    const Project& project_;
    PlannedArt art_;
    std::vector<Fingerprint> fingerprints_;
    std::map<std::string, Sprite> loaded_;
};

}  // namespace

Comparison compare_projects(const Project& before, const Project& after, Workers& workers) {
    ComparedArt was(before, workers);
    ComparedArt now(after, workers);
    Diagnostics diagnostics = std::move(was.art().diagnostics);
    append(diagnostics, std::move(now.art().diagnostics));
    std::vector<SpritePair> pairs = pair_sprites(was.fingerprints(), now.fingerprints());
    // What only one side has is a difference, not a fault.
    if (!pairs.empty()) std::erase_if(diagnostics, [](const Diagnostic& each) { return each.rule == Rule::no_match; });
    Diff diff{.unchanged = count_of(pairs)};
    std::erase_if(pairs, [](const SpritePair& pair) { return !may_differ(pair); });
    if (!has_failure(diagnostics)) {
        was.load(pairs, &SpritePair::before, workers, diagnostics);
        now.load(pairs, &SpritePair::after, workers, diagnostics);
    }
    if (!has_failure(diagnostics)) {
        diff.sprites.resize(pairs.size());
        workers.for_each(count_of(pairs), [&](int i) {
            diff.sprites[i] =
                compare_sprites(pairs[i], was.sprite_of(pairs[i].before), now.sprite_of(pairs[i].after), workers);
        });
        std::erase_if(diff.sprites, [](const SpriteDiff& each) { return each.changes.empty(); });
        diff.unchanged -= count_of(diff.sprites);
    }
    return {std::move(diff), std::move(diagnostics), {std::move(was.art().inputs), std::move(now.art().inputs)}};
}

}  // namespace celmill

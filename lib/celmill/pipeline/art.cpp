#include "celmill/pipeline/art.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "celmill/base/text.h"
#include "celmill/load/load.h"

namespace celmill {

std::optional<Sprite> try_to_load(SpritePlan plan, Workers& workers, Diagnostics& diagnostics) {
    const std::string name = plan.name;
    const std::string file = plan.origin.file;
    std::optional<Sprite> sprite;
    Diagnostics own;
    attempt(own, file, [&] { sprite = load_sprite(std::move(plan), workers, own); });
    for (Diagnostic& diagnostic : own) diagnostic.sprite = name;
    append(diagnostics, std::move(own));
    return sprite;
}

void visit_sprites(const Project& project, PlannedArt& art, Workers& workers,
                   const std::function<void(int index, Sprite&, const Settings&)>& visit,
                   const std::function<void(int index)>& after) {
    const std::vector<std::string>& wanted = project.settings().only_animations;
    std::vector<Diagnostics> reported(art.sprites.size());
    std::atomic<bool> found = false;
    const auto load_and_visit = [&](int i) {
        Settings settings = *art.sprites[i].settings;
        std::optional<Sprite> sprite = try_to_load(std::move(art.sprites[i]), workers, reported[i]);
        if (!sprite) return;
        std::erase_if(sprite->animations, [&](const Animation& animation) {
            return !wanted.empty() && !any_glob_matches(wanted, animation.name);
        });
        if (sprite->animations.empty()) return;
        found = true;
        const std::string file = sprite->origin.file;
        settings.exports = settings.exports_for(*sprite);
        attempt(reported[i], file, [&] { visit(i, *sprite, settings); });
    };
    workers.for_each(count_of(art.sprites), [&](int i) {
        load_and_visit(i);
        if (after) after(i);
    });
    art.sprites.clear();
    for (Diagnostics& each : reported) append(art.diagnostics, std::move(each));
    if (!found && !has_failure(art.diagnostics)) {
        art.diagnostics.push_back({.rule = Rule::no_match,
                                   .message = "nothing matches --animation " + join(wanted, " or "),
                                   .hint = "'celmill inspect' lists what there is"});
    }
    art.diagnostics = project.filtered(std::move(art.diagnostics));
}

}  // namespace celmill

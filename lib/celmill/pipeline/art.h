#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/config/project.h"
#include "celmill/plan/plan.h"

/// Loads the planned sprites.
namespace celmill {

/// Loads the sprite. Empty if that fails, with the reason in `diagnostics`.
std::optional<Sprite> try_to_load(SpritePlan plan, Workers& workers, Diagnostics& diagnostics);

/// Loads each sprite that has an animation for `--animation`, drops its others, and hands it to `visit` with the
/// index of its plan, from any thread. It consumes the plans, and frees each sprite unless `visit` keeps it.
/// Afterwards `art.diagnostics` has those of loading and of `visit` too, without the allowed ones.
/// `after` is called for every plan, visited or not.
void visit_sprites(const Project& project, PlannedArt& art, Workers& workers,
                   const std::function<void(int index, Sprite&, const Settings&)>& visit,
                   const std::function<void(int index)>& after = {});

/// What `make(sprite, settings)` gives for each of those sprites, in the order of their names.
template <class Make>
auto map_sprites(const Project& project, PlannedArt& art, Workers& workers, Make make) {
    using Result = std::invoke_result_t<Make, Sprite&, const Settings&>;
    std::vector<std::optional<Result>> made(art.sprites.size());
    visit_sprites(project, art, workers, [&](int index, Sprite& sprite, const Settings& settings) {
        made[index].emplace(make(sprite, settings));
    });
    std::vector<Result> results;
    for (std::optional<Result>& each : made) {
        if (each) results.push_back(std::move(*each));
    }
    return results;
}

}  // namespace celmill

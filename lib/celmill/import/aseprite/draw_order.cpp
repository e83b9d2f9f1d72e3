#include "celmill/import/aseprite/draw_order.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace celmill::aseprite {
namespace {

using StepsByGroup = std::map<int, std::vector<DrawStep>>;

constexpr int no_group = -1;

/// Lists `step` in its group, and that group in its own if this is its first step.
void add_step(const Document& document, DrawStep step, StepsByGroup& groups) {
    const int group = document.groups_blend ? document.layers[step.layer].parent : no_group;
    if (group != no_group && !groups.contains(group)) add_step(document, {.layer = group}, groups);
    groups[group].push_back(std::move(step));
}

std::vector<DrawStep> sorted_steps(const Document& document, int group, StepsByGroup& groups) {
    std::vector<DrawStep> steps = std::move(groups[group]);
    std::ranges::stable_sort(steps, {}, [&](const DrawStep& step) {
        const Layer& layer = document.layers[step.layer];
        const int z_index = step.cel != nullptr ? step.cel->z_index : 0;
        const int place = document.groups_blend ? layer.place_in_group : step.layer;
        return std::tuple{!layer.is_background, place + z_index, z_index};
    });
    for (DrawStep& step : steps) {
        if (step.cel == nullptr) step.inside = sorted_steps(document, step.layer, groups);
    }
    return steps;
}

}  // namespace

std::vector<DrawStep> draw_order(const Document& document, const Moment& frame, const std::vector<bool>& chosen) {
    StepsByGroup groups;
    for (const Cel& cel : frame.cels) {
        if (chosen[cel.layer] && cel.picture.size.area() > 0)
            add_step(document, {.layer = cel.layer, .cel = &cel}, groups);
    }
    return sorted_steps(document, no_group, groups);
}

}  // namespace celmill::aseprite

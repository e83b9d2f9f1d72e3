#include "celmill/source/plan/plan.h"

#include "celmill/source/plan/choose_grouping.h"
#include "celmill/source/plan/plan_described.h"
#include "celmill/source/plan/plan_picture.h"
#include "celmill/source/plan/plan_series.h"

namespace celmill {
namespace {

void plan_source(Source& source, const PlanContext& context, Plans& plans) {
    plans.other_names.push_back(source.name);
    attempt(plans.diagnostics, source.path(), [&] {
        if (source.description) {
            plan_described(source, context, plans);
        } else if (source.pictures.size() > 1 || source.text) {
            plan_numbered_pictures(source, context, plans);
        } else {
            plan_picture(source, source.pictures[0], std::nullopt, context, plans);
        }
    });
    // So that a sprite's own "allow" also covers what was reported before it had a name.
    for (Diagnostic& diagnostic : plans.diagnostics) {
        if (diagnostic.sprite.empty())
            diagnostic.sprite = plans.sprites.size() == 1 ? plans.sprites[0].name : source.name;
    }
    source = {};
}

}  // namespace

void plan_each(int count, Workers& workers, Plans& plans, const std::function<void(int, Plans&)>& plan) {
    std::vector<Plans> each(count);
    workers.for_each(count, [&](int i) { plan(i, each[i]); });
    plans.sprites.reserve(plans.sprites.size() + count);
    for (Plans& one : each) {
        append(plans.sprites, std::move(one.sprites));
        append(plans.other_names, std::move(one.other_names));
        append(plans.diagnostics, std::move(one.diagnostics));
    }
}

Plans plan_sprites(std::vector<Source> sources, const PlanContext& context) {
    Plans plans{.other_names = choose_grouping(sources, context)};
    plan_each(count_of(sources), context.workers, plans,
              [&](int i, Plans& own) { plan_source(sources[i], context, own); });
    if (!std::ranges::is_sorted(plans.sprites, {}, &SpritePlan::name))
        std::ranges::stable_sort(plans.sprites, {}, &SpritePlan::name);
    return plans;
}

}  // namespace celmill

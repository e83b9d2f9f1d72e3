#include "celmill/project/building/jobs.h"

#include <algorithm>
#include <map>

namespace celmill {
namespace {

/// Equal for the sprites that `grouping` puts together.
std::string_view group_of(const SpritePlan& sprite, Grouping grouping) {
    return grouping == Grouping::all ? std::string_view() : grouping == Grouping::folder ? sprite.folder : sprite.name;
}

std::vector<std::vector<int>> grouped(std::span<const SpritePlan> sprites, std::span<const int> indexes,
                                      Grouping grouping) {
    std::vector<std::vector<int>> groups;
    std::map<std::string_view, std::size_t> places;
    for (const int index : indexes) {
        const std::size_t place =
            grouping == Grouping::sprite
                ? groups.size()
                : places.try_emplace(group_of(sprites[index], grouping), groups.size()).first->second;
        if (place == groups.size()) groups.emplace_back();
        groups[place].push_back(index);
    }
    return groups;
}

}  // namespace

Grouping grouping_for(const Format& format, const Settings& settings) {
    return format.scope == Scope::atlas ? settings.grouping
           : format.scope == Scope::all ? Grouping::all
                                        : Grouping::sprite;
}

std::vector<Batch> plan_jobs(std::span<const SpritePlan> sprites, std::span<const Format* const> formats,
                             const Settings& settings) {
    if (sprites.empty()) return {};
    std::map<Grouping, std::vector<const Format*>, std::greater<>> widest_first;
    for (const Format* format : formats) widest_first[grouping_for(*format, settings)].push_back(format);

    std::vector<Batch> batches;
    for (const std::vector<int>& together :
         grouped(sprites, frame_range(0, count_of(sprites) - 1), widest_first.begin()->first)) {
        Batch& batch = batches.emplace_back();
        for (const auto& [grouping, its_formats] : widest_first) {
            for (std::vector<int>& group : grouped(sprites, together, grouping)) {
                const std::string name(group_of(sprites[group[0]], grouping));
                batch.push_back({name.empty() ? settings.exports.project_name : name, std::move(group), its_formats});
            }
        }
    }
    return batches;
}

}  // namespace celmill

#include "celmill/pipeline/jobs.h"

#include <algorithm>
#include <map>

namespace celmill {
namespace {

/// Equal for the sprites that are written together. Empty for those that take the build's name.
std::string_view group_of(const SpritePlan& sprite, Scope scope, const Settings& settings) {
    if (scope != Scope::atlas) return scope == Scope::all ? std::string_view() : sprite.name;
    if (const std::string& named = sprite.options.atlas_name; !named.empty())
        return named == settings.exports.project_name ? std::string_view() : named;
    if (settings.grouping == Grouping::all) return {};
    return settings.grouping == Grouping::folder ? sprite.folder : sprite.name;
}

std::vector<std::vector<int>> grouped(std::span<const SpritePlan> sprites, std::span<const int> indexes, Scope scope,
                                      const Settings& settings) {
    std::vector<std::vector<int>> groups;
    std::map<std::string_view, std::size_t> places;
    for (const int index : indexes) {
        const std::size_t place =
            scope == Scope::sprite
                ? groups.size()
                : places.try_emplace(group_of(sprites[index], scope, settings), groups.size()).first->second;
        if (place == groups.size()) groups.emplace_back();
        groups[place].push_back(index);
    }
    return groups;
}

}  // namespace

Scope scope_under(const Format& format, const Settings& settings) {
    if (format.scope != Scope::atlas || settings.names_atlases || settings.grouping == Grouping::folder)
        return format.scope;
    return settings.grouping == Grouping::all ? Scope::all : Scope::sprite;
}

std::vector<Batch> plan_jobs(std::span<const SpritePlan> sprites, std::span<const Format* const> formats,
                             const Settings& settings) {
    if (sprites.empty()) return {};
    std::map<Scope, std::vector<const Format*>, std::greater<>> widest_first;
    for (const Format* format : formats) widest_first[scope_under(*format, settings)].push_back(format);

    std::vector<Batch> batches;
    for (const std::vector<int>& together :
         grouped(sprites, frame_range(0, count_of(sprites) - 1), widest_first.begin()->first, settings)) {
        Batch& batch = batches.emplace_back();
        for (const auto& [scope, its_formats] : widest_first) {
            for (std::vector<int>& group : grouped(sprites, together, scope, settings)) {
                const std::string name(group_of(sprites[group[0]], scope, settings));
                batch.push_back({name.empty() ? settings.exports.project_name : name, std::move(group), its_formats});
            }
        }
    }
    return batches;
}

}  // namespace celmill

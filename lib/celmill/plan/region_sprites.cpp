#include "celmill/plan/region_sprites.h"

#include <map>
#include <unordered_set>

#include "celmill/base/text.h"
#include "celmill/import/importers.h"
#include "celmill/plan/numbering.h"

namespace celmill {
namespace {

struct RegionFolder {
    std::vector<Stem> stems;
    std::vector<const Region*> regions;
};

void add_region_folder(const std::string& folder, RegionFolder& content, const ArtFile& text,
                       const PlanContext& context, std::vector<RegionSprite>& sprites) {
    auto& [stems, regions] = content;
    std::unordered_set<std::string_view> taken;
    for (const Stem& stem : stems) taken.insert(stem.whole);
    for (const std::vector<int>& group : group_by_number(stems)) {
        const Stem& first = stems[group.front()];
        const std::string name = name_in(folder, first.base);
        const Series setting = group.size() > 1 ? context.options_for(name).series : Series::off;
        if (setting == Series::off ||
            (setting == Series::automatic &&
             numbers_are_sizes(first.number.value_or(0), regions[group.front()]->full,
                               stems[group.back()].number.value_or(0), regions[group.back()]->full))) {
            for (const int index : group)
                sprites.push_back({{.name = name_in(folder, stems[index].whole), .frames = {*regions[index]}}});
            continue;
        }
        RegionSprite& series = sprites.emplace_back();
        series.sprite.name = taken.insert(first.base).second ? name : name_beside_namesake(name);
        std::vector<Numbered> members;
        for (const int index : group) members.push_back({stems[index].number.value_or(0), regions[index]->name, &text});
        for (const int kept : check_numbering(members, series.sprite.name, series.diagnostics))
            series.sprite.frames.push_back(*regions[group[kept]]);
    }
}

}  // namespace

std::string downward_name(std::string_view stated) {
    const std::string name = normal_name(stated);
    std::vector<std::string> parts;
    for (const std::string_view part : words(name, "/\\")) {
        if (part != "." && part != "..") parts.emplace_back(part);
    }
    return parts.empty() ? "_" : join(parts, "/");
}

std::vector<RegionSprite> group_regions(std::span<const Region> regions, const std::string& folder, const ArtFile& text,
                                        const PlanContext& context) {
    std::map<std::string, RegionFolder> folders;
    for (const Region& region : regions) {
        const std::string path = downward_name(region.name);
        const ArtFile file = ArtFile::at(path, {});
        RegionFolder& content = folders[name_in(folder, folder_of(path))];
        content.stems.push_back(
            parse_stem(type_by_extension(file.extension) < FileType::backup ? file.stem() : file.name));
        content.regions.push_back(&region);
    }
    std::vector<RegionSprite> sprites;
    for (auto& [name, content] : folders) add_region_folder(name, content, text, context, sprites);
    return sprites;
}

}  // namespace celmill

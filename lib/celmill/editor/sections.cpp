#include "celmill/editor/sections.h"

#include <algorithm>
#include <ranges>

#include "celmill/commands/init/gather.h"
#include "celmill/config/project_file.h"

namespace celmill::editor {

std::string own_section_key(const Catalogue& catalogue, const std::string& name) {
    const std::vector<SpriteSection>& sections = catalogue.project().file().sections;
    if (std::ranges::count(sections, name, &SpriteSection::pattern) > 0) return name;
    const auto renaming = std::ranges::find(sections, name, &SpriteSection::new_name);
    if (renaming != sections.end()) return renaming->pattern;

    return pattern_for_one(name, catalogue.names_in_use());
}

std::string sheet_name_of(const Project& project, const std::string& name) {
    std::string folder(folder_of(name));
    if (folder.empty()) return name;
    const ArtSettings of_sheet = project.resolve(folder)->read.overrides;
    const auto* stated = of_sheet.cut_as<StatedRects>();
    if (stated != nullptr && std::ranges::count(stated->rects, without_folder(name), &Box::name) > 0) return folder;
    return name;
}

std::vector<const Json::object_t::value_type*> sections_of(const Project& project, const Json& root,
                                                           const std::string& name) {
    std::vector<const Json::object_t::value_type*> sections;
    for (const int index : project.sections_matching(name))
        sections.push_back(&std::span(object_at(root, "sprites"))[index]);
    std::ranges::reverse(sections);
    return sections;
}

Json stated_values(const Project& project, const Json& root, const std::string& name) {
    Json values = Json::object();
    const Settings settings =
        project.resolve_sections(name.empty() ? std::vector<int>() : project.sections_matching(name));
    for (const auto& [key, from] : settings.stated) {
        const Json& place =
            from.level == Level::section ? std::span(object_at(root, "sprites"))[from.section].second : root;
        const Json* value = find_member(place, key);
        if (value != nullptr && find_setting(key) != nullptr) add_member(values, key, as_typed(*value));
    }
    return values;
}

Json& object_under(Json& parent, const std::string& key) {
    // The file may spell an accent in another way than a sprite's name does.
    auto& members = parent.get_ref<Json::object_t&>();
    const auto found =
        std::ranges::find_if(members, [&](const auto& member) { return normal_name(member.first) == key; });
    Json& object = found != members.end() ? found->second : parent[key];
    if (!object.is_object()) object = Json::object();
    return object;
}

void erase_if_empty(Json& parent, const std::string& key) {
    const Json* member = find_member(parent, key);
    if (member != nullptr && member->is_object() && member->empty()) parent.erase(key);
}

void rename_member(Json& object, const std::string& key, const std::string& new_key) {
    if (key == new_key || !object.contains(key)) return;
    object.erase(new_key);
    Json renamed = Json::object();
    for (const auto& item : object.items()) add_member(renamed, item.key() == key ? new_key : item.key(), item.value());
    object = std::move(renamed);
}

}  // namespace celmill::editor

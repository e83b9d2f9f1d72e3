#include "celmill/project/init.h"

#include <map>
#include <set>

#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/project/art.h"
#include "celmill/project/project_file.h"
#include "celmill/project/values.h"

namespace celmill {
namespace {

Json value_json(const Assignment& flag, const FileSystem& files, const Path& folder) {
    const Setting& setting = *flag.setting;
    const std::string& last = flag.values.back();
    if (setting.kind == Kind::flag) return parse_flag(last);
    if (setting.kind == Kind::path) return relative_path(files, last, folder).generic_string();
    if (setting.kind == Kind::globs) return flag.values;
    if (setting.kind == Kind::words) {
        Json list = Json::array();
        const std::string all = fold_case(join(flag.values, ","));
        for (const std::string_view word : words(all, ", ")) list.push_back(word);
        return list;
    }
    const std::optional<std::int64_t> number = parse_integer(last);
    return number && std::to_string(*number) == last ? Json(*number) : Json(last);
}

Json gap_json(Gap gap) {
    return gap.x == gap.y ? Json(gap.x) : Json(to_text(gap));
}

using Sections = std::map<std::string, Json>;

void state(Sections& sections, const std::string& name, std::string_view key, Json value) {
    Json& section = sections.try_emplace(name, Json::object()).first->second;
    if (find_member(section, key) == nullptr) add_member(section, key, std::move(value));
}

void state_guesses(const SpritePlan& sprite, Sections& sections) {
    const Origin& origin = sprite.origin;
    if (origin.cell_from == CellFrom::series) state(sections, sprite.name, "series", "on");
    if (!sprite.run_name.empty()) state(sections, sprite.run_name, "series", "off");
    if (!origin.guess) return;
    const Grid& grid = origin.guess->candidates[0];
    state(sections, sprite.name, "cell", to_text(grid.cell));
    if (grid.margin != 0) state(sections, sprite.name, "margin", gap_json(grid.margin));
    if (grid.spacing != 0) state(sections, sprite.name, "spacing", gap_json(grid.spacing));
}

}  // namespace

Json initial_project_file(const Project& project, const Path& path, Workers& workers, Diagnostics& diagnostics) {
    Sections sections;
    PlannedArt planned = plan_art(project, workers);
    for (const SpritePlan& sprite : planned.sprites) state_guesses(sprite, sections);
    // A file is written only for art that then builds.
    visit_sprites(project, planned, workers, [](int /*index*/, Sprite& /*sprite*/, const Settings& /*settings*/) {});
    append(diagnostics, std::move(planned.diagnostics));

    const Path folder = path.parent_path();
    Json art = Json::array();
    for (const Path& root : project.art()) art.push_back(relative_path(project.files(), root, folder).generic_string());
    Json file = Json::object({{"version", project_file_version}, {"art", std::move(art)}});
    for (const Assignment& flag : project.flags()) {
        const Setting& setting = *flag.setting;
        if (setting.name == "quiet" || setting.name == "jobs") continue;
        // A flag overrides the art, and so does a section. The top of the file does not.
        const bool overrides = setting.for_a_sprite && (setting.topic == Topic::reading ||
                                                        setting.topic == Topic::animation || setting.name == "ink");
        if (overrides) {
            state(sections, "*", setting.name, value_json(flag, project.files(), folder));
        } else {
            add_member(file, setting.name, value_json(flag, project.files(), folder));
        }
    }
    file["sprites"] = Json::object_t(sections.begin(), sections.end());
    return file;
}

}  // namespace celmill

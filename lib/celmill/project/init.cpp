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

Json value_json(const Assignment& flag, const std::string& folder) {
    const Setting& setting = *flag.setting;
    const std::string& last = flag.values.back();
    if (setting.kind == Kind::flag) return parse_flag(last);
    if (setting.kind == Kind::path) return relative_path(last, folder);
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

using Entries = std::map<std::string, Json>;

void state(Entries& entries, const std::string& name, std::string_view key, Json value) {
    Json& entry = entries.try_emplace(name, Json::object()).first->second;
    if (find_member(entry, key) == nullptr) add_member(entry, key, std::move(value));
}

void state_guesses(const Sprite& sprite, const Source& source, Entries& entries) {
    const Origin& origin = sprite.origin;
    if (origin.cell_from == CellFrom::series) state(entries, sprite.name, "series", "on");
    if (!source.run_name.empty()) state(entries, source.run_name, "series", "off");
    if (!origin.guess) return;
    state(entries, sprite.name, "cell", to_text(origin.grid.cell));
    if (origin.grid.margin != 0) state(entries, sprite.name, "margin", origin.grid.margin);
    if (origin.grid.spacing != 0) state(entries, sprite.name, "spacing", origin.grid.spacing);
}

}  // namespace

Json initial_project_file(const Project& project, const std::string& path, Workers& workers, Diagnostics& diagnostics) {
    Entries entries;
    std::mutex mutex;
    append(diagnostics, visit_sprites(project, workers, [&](const Sprite& sprite, const Source& source) {
               const std::scoped_lock lock(mutex);
               state_guesses(sprite, source, entries);
           }));

    const std::string folder(parent_of(path));
    Json art = Json::array();
    for (const std::string& root : project.art()) art.push_back(relative_path(root, folder));
    Json file = Json::object({{"version", project_file_version}, {"art", std::move(art)}});
    for (const Assignment& flag : project.flags()) {
        const Setting& setting = *flag.setting;
        if (setting.name == "quiet" || setting.name == "jobs") continue;
        // A flag overrules the art, and so does an entry. The top of the file does not.
        const bool overrules = setting.for_a_sprite && (setting.topic == Topic::reading ||
                                                        setting.topic == Topic::animation || setting.name == "ink");
        if (overrules) {
            state(entries, "*", setting.name, value_json(flag, folder));
        } else {
            add_member(file, setting.name, value_json(flag, folder));
        }
    }
    file["sprites"] = Json::object_t(entries.begin(), entries.end());
    return file;
}

}  // namespace celmill

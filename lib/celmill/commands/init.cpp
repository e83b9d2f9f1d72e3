#include "celmill/commands/init.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/base/files.h"
#include "celmill/base/glob.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/commands/json_edit.h"
#include "celmill/config/project_file.h"
#include "celmill/config/values.h"
#include "celmill/pipeline/art.h"
#include "celmill/sprite/kind.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

constexpr int least_sprites_for_a_star = 8;
constexpr std::size_t longest_list = 80;  ///< in bytes, so that a section stays on a line

bool has_glob_syntax(std::string_view name) {
    return name.find_first_of("*?[{},") != std::string_view::npos;
}

/// The names in the folder and below it.
auto names_below(const std::set<std::string>& names, const std::string& folder) {
    if (folder.empty()) return std::ranges::subrange(names.begin(), names.end());
    constexpr char after_slash = '/' + 1;
    return std::ranges::subrange(names.lower_bound(folder + '/'), names.lower_bound(folder + after_slash));
}

/// Whether `folder/*` can stand for those of `names` that are in it.
bool is_whole_folder(const std::string& folder, const std::set<std::string>& names, const NamesInUse& in_use) {
    const auto sprites = names_below(in_use.sprites, folder);
    return std::ranges::all_of(sprites, [&](const std::string& each) { return names.contains(each); }) &&
           std::ranges::distance(sprites) >= least_sprites_for_a_star && !has_glob_syntax(folder) &&
           !in_use.patterns.contains(name_in(folder, "*"));
}

/// Adds patterns such as `folder/{a,b}`.
void add_lists(const std::string& folder, std::span<const std::string> stems, const NamesInUse& in_use,
               std::set<std::string>& patterns) {
    while (!stems.empty()) {
        std::size_t count = 1;
        for (std::size_t length = stems[0].size(); count < stems.size(); ++count) {
            length += stems[count].size() + 1;
            if (length > longest_list) break;
        }
        const std::string list = name_in(folder, '{' + join(stems.first(count), ",") + '}');
        if (in_use.patterns.contains(list)) count = 1;
        patterns.insert(count > 1 ? list : name_in(folder, stems[0]));
        stems = stems.subspan(count);
    }
}

/// Sections by their key: a name or a glob.
using Sections = std::map<std::string, Json>;

/// By sprite: its files and its grid, as text to compare.
using SpriteCuts = std::map<std::string, std::string>;

/// What `init` would write about the art that the project file does not describe yet.
struct Proposals {
    Sections cuts;    ///< by sprite
    Sections series;  ///< by the name of each run of numbered files, whether or not it is one sprite
    SpriteCuts planned;
};

/// Adds the key to the section, unless it is there already.
void add_key(Sections& sections, const std::string& pattern, std::string_view key, Json value) {
    Json& section = sections.try_emplace(pattern, Json::object()).first->second;
    if (find_member(section, key) == nullptr) add_member(section, key, std::move(value));
}

void for_each_plan_and_part(std::span<const SpritePlan> plans, const std::function<void(const SpritePlan&)>& visit) {
    for (const SpritePlan& plan : plans) {
        visit(plan);
        if (const auto* joined = std::get_if<JoinedParts>(&plan.cut)) for_each_plan_and_part(joined->parts, visit);
    }
}

void propose_series(const Project& project, const SpritePlan& plan, bool is_doubtful, Sections& sections) {
    const bool is_series = plan.origin.cell_from == CellFrom::series;
    const std::string& name = is_series ? plan.name : plan.numbered_name;
    if (name.empty() || !plan.origin.stated_at.empty()) return;
    const ReadOptions options = project.resolve(name)->read;
    if (options.has_exact_section || options.series != Series::automatic) return;
    // A picture with settings of its own is already kept out of a series by them.
    if (!is_series && (plan.settings->read.has_exact_section || plan.settings->read.series != Series::automatic))
        return;
    add_key(sections, name, "series", is_series ? "on" : "off");
    if (is_series && is_doubtful) add_key(sections, name, "unconfirmed", true);
}

void propose_cut(const SpritePlan& plan, bool is_doubtful, Sections& sections) {
    const std::optional<Guess>& guess = plan.origin.guess;
    if (!guess || plan.settings->read.has_exact_section) return;
    if (plan.origin.cell_from == CellFrom::single) {
        add_key(sections, plan.name, "cell", "whole");
    } else {
        const Grid& grid = guess->candidates[0];
        add_key(sections, plan.name, "cell", to_text(grid.cell));
        if (grid.margin != 0) add_key(sections, plan.name, "margin", from_typed(to_text(grid.margin)));
        if (grid.spacing != 0) add_key(sections, plan.name, "spacing", from_typed(to_text(grid.spacing)));
    }
    if (is_doubtful || guess->offers_islands) add_key(sections, plan.name, "unconfirmed", true);
}

/// Includes the parts of joined sprites.
SpriteCuts cuts_of(std::span<const SpritePlan> plans) {
    SpriteCuts cuts;
    for_each_plan_and_part(plans, [&](const SpritePlan& plan) {
        std::string& cut = cuts[plan.name];
        cut += std::to_string(plan.cut.index());
        if (const auto* sheet = std::get_if<GridCut>(&plan.cut)) cut += ' ' + to_text(sheet->grid);
        for (const PlannedPicture& picture : plan.pictures) cut += '\n' + picture.file->file().name;
    });
    return cuts;
}

/// Plans and loads all the art, since a file is written only for art that then builds.
Proposals propose_sections(const Project& project, Workers& workers, Diagnostics& diagnostics) {
    PlannedArt art = plan_art(project, workers);
    std::set<std::string> doubted_sprites;
    std::set<std::string> doubted_files;  // a warning about a part of a joined sprite has the name of the whole
    for (const Diagnostic& diagnostic : art.diagnostics) {
        if (diagnostic.rule != Rule::cell_guess) continue;
        doubted_sprites.insert(diagnostic.sprite);
        doubted_files.insert(diagnostic.file);
    }
    Proposals proposals{.planned = cuts_of(art.sprites)};
    for_each_plan_and_part(art.sprites, [&](const SpritePlan& plan) {
        const bool is_doubted = doubted_sprites.contains(plan.name) || doubted_files.contains(plan.origin.file);
        propose_series(project, plan, is_doubted, proposals.series);
        propose_cut(plan, is_doubted, proposals.cuts);
    });

    const bool has_flag = has_setting(project.flags(), "row-animations");
    const auto name_if_in_rows = [&](const Sprite& sprite, const Settings& settings) {
        const bool is_new = proposals.cuts.contains(sprite.name) || project.sections_matching(sprite.name).empty();
        return is_new && !has_flag && !settings.read.row_animations && rows_look_like_animations(sprite) ? sprite.name
                                                                                                         : "";
    };
    for (const std::string& name : map_sprites(project, art, workers, name_if_in_rows)) {
        if (!name.empty()) add_key(proposals.cuts, name, "row-animations", true);
    }
    append(diagnostics, std::move(art.diagnostics));
    return proposals;
}

Json paths_json(std::span<const Path> paths, const FileSystem& files, const Path& folder) {
    Json list = Json::array();
    for (const Path& path : paths) list.push_back(relative_path(files, path, folder).generic_string());
    return list;
}

Json value_json(const Assignment& flag, const FileSystem& files, const Path& folder) {
    const Setting& setting = *flag.setting;
    const std::string& last = flag.values.back();
    if (setting.kind == Kind::flag) return parse_flag(last);
    if (setting.kind == Kind::path) return relative_path(files, last, folder).generic_string();
    if (setting.kind == Kind::globs) return flag.values;
    if (setting.kind == Kind::paths)
        return paths_json(std::vector<Path>(flag.values.begin(), flag.values.end()), files, folder);
    if (setting.kind == Kind::words) {
        Json list = Json::array();
        const std::string all = fold_case(join(flag.values, ","));
        for (const std::string_view word : words(all, ", ")) list.push_back(word);
        return list;
    }
    return from_typed(last);
}

/// The text of a file with the project's art and flags. The flags that need a section go to `sections`.
std::string text_without_sections(const Project& project, const Path& folder, Sections& sections) {
    Json root = new_project_json(project.art(), project.files(), folder);
    for (const Assignment& flag : project.flags()) {
        const Setting& setting = *flag.setting;
        if (setting.is_for_one_run) continue;
        // A flag overrides the art, and so does a section. The top of the file does not.
        if (setting.needs_a_section()) {
            add_key(sections, "*", setting.name, value_json(flag, project.files(), folder));
        } else {
            root[setting.name] = value_json(flag, project.files(), folder);
        }
    }
    add_member(root, "sprites", Json::object());
    return with_content("{}\n", root);
}

/// Adds the proposals to a project file, in as few sections as leave every sprite as it was.
class SectionDrafter {
public:
    SectionDrafter(const Project& project, Path path, Bytes file, Sections of_flags, Proposals proposals)
        : project_(project),
          path_(std::move(path)),
          file_(std::move(file)),
          of_flags_(std::move(of_flags)),
          proposals_(std::move(proposals)) {
        for (const auto& [name, cut] : proposals_.planned) in_use_.sprites.insert(name);
        for (const SpriteSection& section : project.file().sections) in_use_.patterns.insert(section.pattern);
    }

    ProjectFileDraft run(Workers& workers) const {
        // Files that only a glob matches may be grouped in another way. Such a folder gets a section for each sprite.
        std::set<std::string> folders_by_name;
        for (;;) {
            ProjectFileDraft draft = make_draft(folders_by_name);
            if (draft.added_sections == 0) return draft;
            const std::size_t before = folders_by_name.size();
            folders_by_name.merge(folders_changed_by(draft.bytes, workers));
            if (folders_by_name.size() == before) return draft;
        }
    }

private:
    void add_gathered(const Sections& by_name, const std::set<std::string>& folders_by_name, Sections& sections) const {
        const auto add = [&](const std::string& pattern, const Json& section) {
            if (in_use_.patterns.contains(pattern)) return;
            for (const auto& item : section.items()) add_key(sections, pattern, item.key(), item.value());
        };
        std::map<std::string, std::set<std::string>> alike;
        for (const auto& [name, section] : by_name) {
            // Each doubtful guess has a line of its own, on which to confirm or correct it.
            if (find_member(section, "unconfirmed") != nullptr ||
                folders_by_name.contains(std::string(folder_of(name)))) {
                add(pattern_for_one(name, in_use_), section);
            } else {
                alike[to_line(section)].insert(name);
            }
        }
        for (const auto& [text, names] : alike) {
            for (const std::string& pattern : gather_into_globs(names, in_use_))
                add(pattern, by_name.at(*names.begin()));
        }
    }

    ProjectFileDraft make_draft(const std::set<std::string>& folders_by_name) const {
        Sections sections = of_flags_;
        add_gathered(proposals_.series, folders_by_name, sections);
        add_gathered(proposals_.cuts, folders_by_name, sections);
        ProjectFileDraft draft{.added_sections = count_of(sections)};
        if (sections.empty()) return {.bytes = file_};
        Json root = parse_json(decode_text(file_));
        Json& stated = root["sprites"];
        if (stated.is_null()) stated = Json::object();
        // A later glob outranks an earlier one.
        if (auto for_all = sections.extract("*")) add_member(stated, "*", std::move(for_all.mapped()));
        for (auto& [pattern, section] : sections) {
            draft.unconfirmed += find_member(section, "unconfirmed") != nullptr;
            add_member(stated, pattern, std::move(section));
        }
        draft.bytes = with_content(file_, root);
        return draft;
    }

    SpriteCuts cuts_under(const Bytes& file, Workers& workers) const {
        Request request{.project_file = path_, .project_text = decode_text(file), .files = &project_.files()};
        if (!project_.file().path.empty() && project_.file().art.empty()) request.art = project_.art();
        return cuts_of(plan_art(Project(std::move(request)), workers).sprites);
    }

    std::set<std::string> folders_changed_by(const Bytes& file, Workers& workers) const {
        std::vector<SpriteCuts::value_type> changed;
        std::ranges::set_symmetric_difference(proposals_.planned, cuts_under(file, workers),
                                              std::back_inserter(changed));
        std::set<std::string> folders;
        // A series may take the name of its folder.
        for (const auto& [name, cut] : changed) folders.insert({name, std::string(folder_of(name))});
        return folders;
    }

    const Project& project_;
    Path path_;
    Bytes file_;
    Sections of_flags_;
    Proposals proposals_;
    NamesInUse in_use_;
};

}  // namespace

std::vector<std::string> gather_into_globs(const std::set<std::string>& names, const NamesInUse& in_use) {
    std::map<std::string, bool> is_whole;  // cached, by folder
    std::map<std::string, std::vector<std::string>> listed;
    std::set<std::string> patterns;
    for (const std::string& name : names) {
        std::string widest;
        for (std::string_view folder = name; !folder.empty();) {
            folder = folder_of(folder);
            const auto [known, is_new] = is_whole.try_emplace(std::string(folder));
            if (is_new) known->second = is_whole_folder(known->first, names, in_use);
            if (known->second) widest = name_in(folder, "*");
        }
        if (!widest.empty() || has_glob_syntax(name)) {
            patterns.insert(widest.empty() ? pattern_for_one(name, in_use) : widest);
        } else {
            listed[std::string(folder_of(name))].emplace_back(without_folder(name));
        }
    }
    for (const auto& [folder, stems] : listed) add_lists(folder, stems, in_use, patterns);
    return {patterns.begin(), patterns.end()};
}

std::string pattern_for_one(const std::string& name, const NamesInUse& in_use) {
    if (!has_glob_syntax(name)) return name;
    // Only names that start as it does can match it.
    const std::string start = name.substr(0, name.find_first_of("*?[{"));
    bool matches_another = false;
    for (auto other = in_use.sprites.lower_bound(start);
         !matches_another && other != in_use.sprites.end() && other->starts_with(start); ++other)
        matches_another = *other != name && glob_matches(name, *other);
    if (!matches_another) return name;
    std::string pattern;
    // Braces count even inside a set, so only `?` can stand for one.
    for (const char c : name)
        pattern += c == '{' ? "?" : c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string(1, c);
    return pattern;
}

Path usual_art(const FileSystem& files) {
    return files.status("art").kind == FileKind::folder ? "art" : ".";
}

Json new_project_json(std::span<const Path> art, const FileSystem& files, const Path& folder) {
    return Json::object(
        {{"version", project_file_version}, {"art", paths_json(art, files, folder)}, {"engine", "auto"}});
}

ProjectFileDraft initial_project_file(const Project& project, const Path& path, Workers& workers,
                                      Diagnostics& diagnostics) {
    Proposals proposals = propose_sections(project, workers, diagnostics);
    if (has_failure(diagnostics)) return {};
    Sections of_flags;
    std::string text = text_without_sections(project, path.parent_path(), of_flags);
    return SectionDrafter(project, path, std::move(text), std::move(of_flags), std::move(proposals)).run(workers);
}

ProjectFileDraft updated_project_file(const Project& project, Workers& workers, Diagnostics& diagnostics) {
    Proposals proposals = propose_sections(project, workers, diagnostics);
    if (has_failure(diagnostics)) return {};
    const Path& path = project.file().path;
    return SectionDrafter(project, path, read_text_bytes(project.files(), path), {}, std::move(proposals)).run(workers);
}

}  // namespace celmill

#include "celmill/commands/init.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/commands/init/gather.h"
#include "celmill/commands/init/json_edit.h"
#include "celmill/commands/init/proposals.h"
#include "celmill/config/key_reader.h"
#include "celmill/config/project_file.h"
#include "celmill/config/values.h"
#include "celmill/pipeline/art.h"

namespace celmill {
namespace {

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
        if (setting.name == "quiet" || setting.name == "jobs") continue;
        // A flag overrides the art, and so does a section. The top of the file does not.
        const bool overrides =
            setting.for_a_sprite && (setting.topic == Topic::reading || setting.topic == Topic::preparing ||
                                     setting.topic == Topic::animation || setting.name == "ink");
        if (overrides) {
            state(sections, "*", setting.name, value_json(flag, project.files(), folder));
        } else {
            add_member(root, setting.name, value_json(flag, project.files(), folder));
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
            ProjectFileDraft draft = drafted(folders_by_name);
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
            for (const auto& item : section.items()) state(sections, pattern, item.key(), item.value());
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

    ProjectFileDraft drafted(const std::set<std::string>& folders_by_name) const {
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

Path usual_art(const FileSystem& files) {
    return files.status("art").kind == FileKind::folder ? "art" : ".";
}

Json new_project_json(std::span<const Path> art, const FileSystem& files, const Path& folder) {
    return Json::object({{"version", project_file_version}, {"art", paths_json(art, files, folder)}});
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

#include "celmill/editor/saved_file.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/commands/init.h"
#include "celmill/commands/json_edit.h"
#include "celmill/config/project_file.h"

namespace celmill::editor {
namespace {

std::set<Path> paths_in_settings(const ProjectFile& file) {
    std::set<Path> paths;
    const auto add = [&](std::span<const Assignment> assignments) {
        for (const auto& [setting, values] : assignments) {
            if (setting->kind == Kind::path || setting->kind == Kind::paths) paths.insert(values.begin(), values.end());
        }
    };
    add(file.top);
    for (const SpriteSection& section : file.sections) add(section.assignments);
    return paths;
}

}  // namespace

SavedFile::SavedFile(Request request) : request_(std::move(request)) {
    const Path file = request_.project_file_path();
    std::vector<Path> art = request_.art;
    if (files().exists(file)) {
        const Project project(request_);
        if (project.file().path.empty()) {
            fail_at(
                file.generic_string(), Rule::bad_usage,
                fmt::format("its \"art\" does not hold {}, so the editor has nowhere to save", art[0].generic_string()),
                "add the folder to \"art\", or name another file with --project");
        }
        art = project.art();
        std::erase(request_.art, file);
    } else {
        if (art.empty()) art = {usual_art(files())};
        request_.art.clear();
    }
    for (const Path& root : art) {
        if (!files().exists(root))
            fail_at(root.generic_string(), Rule::missing_art, "there is no such file or folder",
                    "name the art's folder");
    }
    request_.project_file = file;
    // That key narrows what `check` looks at, and must hide nothing here.
    request_.flags.push_back({find_setting("animation"), {}});
    new_text_ = with_content("{}\n", new_project_json(art, files(), file.parent_path()));
    read();
}

Bytes SavedFile::bytes() const {
    return files().exists(path()) ? read_text_bytes(files(), path()) : new_text_;
}

std::string SavedFile::version() const {
    return files().exists(path()) ? fmt::format("{:016x}", digest(bytes())) : "";
}

std::string SavedFile::read() {
    std::string text = decode_text(bytes());
    const ProjectFile file = parse_project_file(path(), text);
    known_art_.insert(file.art.begin(), file.art.end());
    known_paths_.merge(paths_in_settings(file));
    return text;
}

void SavedFile::check_paths(const ProjectFile& draft) const {
    const auto refuse = [&](const Path& named, std::string_view what) {
        fail_at(path().generic_string(), Rule::bad_setting, fmt::format("'{}' {}", named.generic_string(), what),
                "the editor cannot add such a path; write it in the file with a text editor");
    };
    for (const Path& root : draft.art) {
        if (!known_art_.contains(root)) refuse(root, "is not the project's art");
    }
    for (const Path& named : paths_in_settings(draft)) {
        const auto holds_it = [&](const Path& folder) {
            return is_within(files().canonical(named), files().canonical(folder));
        };
        if (!known_paths_.contains(named) && !holds_it(path().parent_path()) &&
            std::ranges::none_of(known_art_, holds_it))
            refuse(named, "lies outside the project's folder");
    }
}

Project SavedFile::project_of(const std::string& draft) const {
    check_paths(parse_project_file(path(), draft));
    Request request = request_;
    request.project_text = draft;
    return Project(std::move(request));
}

Project SavedFile::project_to_build(const std::string& draft) const {
    return files().exists(path()) && decode_text(bytes()) == draft ? Project(request_) : project_of(draft);
}

void SavedFile::save(const std::string& draft, std::string_view expected_version) const {
    project_of(draft);
    const Json wanted = parse_json(draft);
    const bool exists = files().exists(path());
    const Bytes before = bytes();
    if (expected_version != version()) {
        fail_at(path().generic_string(), Rule::stale, "it was changed elsewhere, so it was not saved",
                "merge your changes into it, or discard them");
    }
    const Bytes after = with_content(before, wanted);
    if (parse_json(decode_text(after)) != wanted)
        fail_at(path().generic_string(), Rule::unwritable, "its text cannot be edited",
                "make the change in a text editor");
    if (after != before || !exists) save_file(files(), path(), after);
}

}  // namespace celmill::editor

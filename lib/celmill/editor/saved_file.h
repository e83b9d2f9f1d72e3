#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/config/project.h"

namespace celmill::editor {

/// The project file as it is stored, and the drafts of it. A draft is the text of a project file.
class SavedFile {
public:
    /// Throws an `Error` if the file is faulty or is for other art, or if the art is not there.
    explicit SavedFile(Request request);

    const Path& path() const { return request_.project_file; }
    FileSystem& files() const { return *request_.files; }

    /// Changes with the file's bytes. Empty while there is no file.
    std::string version() const;

    /// What it says now, or what a new one would. Throws a `SettingsError` if it is faulty.
    std::string read();

    /// Throws a `SettingsError` if the draft is faulty, and an `Error` if it names other art than the file has named,
    /// or a new path outside the project.
    Project project_of(const std::string& draft) const;

    /// The same, but read from the file if that is the draft, so that a build counts the file among its inputs.
    Project project_to_build(const std::string& draft) const;

    /// Writes the draft to the file. Throws an `Error` unless the file still has that version.
    void save(const std::string& draft, std::string_view expected_version) const;

private:
    Bytes bytes() const;
    void check_paths(const ProjectFile& draft) const;

    Request request_;
    std::string new_text_;
    std::set<Path> known_art_;
    std::set<Path> known_paths_;  ///< that its settings have named
};

/// The project `theirs`, with what `mine` changed of `base`. Where both changed a key, or keys that only make sense
/// together, mine wins, and `conflicts` gets the key's path.
Json merged_project(const Json& base, const Json& mine, const Json& theirs, std::vector<std::string>& conflicts);

}  // namespace celmill::editor

#pragma once

#include <set>
#include <string>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/config/project.h"

/// Writes down what reading the art had to guess, as sections of a project file.
namespace celmill {

/// What `init` is to write.
struct ProjectFileDraft {
    Bytes bytes;
    int added_sections = 0;
    int unconfirmed = 0;  ///< of those
};

/// The art of a new project for which none is named: the folder "art" if there is one, and else the current folder.
Path usual_art(const FileSystem& files);

/// The least that a project file in `folder` says: its version and its art.
Json new_project_json(std::span<const Path> art, const FileSystem& files, const Path& folder);

// These two write down every guess about the art, and draft nothing if `diagnostics` then has an error. To be
// sure that their globs change no sprite, they plan the art again under the draft.

/// A new project file for `path`, with the project's flags.
ProjectFileDraft initial_project_file(const Project& project, const Path& path, Workers& workers,
                                      Diagnostics& diagnostics);

/// The project's own file, with sections added for the art that it does not describe yet.
ProjectFileDraft updated_project_file(const Project& project, Workers& workers, Diagnostics& diagnostics);

/// The names that a project has, and the keys that its file has used.
struct NamesInUse {
    std::set<std::string> sprites;
    std::set<std::string> patterns;
};

/// A few globs that match `names`, and no other sprite. `folder/*` stands for a folder of many sprites that are all
/// among them, since it also takes in whatever is added later; the rest are listed, as `folder/{a,b}`.
std::vector<std::string> gather_into_globs(const std::set<std::string>& names, const NamesInUse& in_use);

/// The name itself, unless it would match other sprites as a glob.
std::string pattern_for_one(const std::string& name, const NamesInUse& in_use);

}  // namespace celmill

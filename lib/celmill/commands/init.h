#pragma once

#include "celmill/base/json_fwd.h"
#include "celmill/base/workers.h"
#include "celmill/config/project.h"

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

// Both write down all that reading the art had to guess, and draft nothing if `diagnostics` then has an error. To be
// sure that their globs change no sprite, they plan the art again under the draft.

/// A new project file for `path`, with the project's flags.
ProjectFileDraft initial_project_file(const Project& project, const Path& path, Workers& workers,
                                      Diagnostics& diagnostics);

/// The project's own file, with sections added for the art that it does not describe yet.
ProjectFileDraft updated_project_file(const Project& project, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

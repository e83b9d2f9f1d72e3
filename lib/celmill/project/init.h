#pragma once

#include "celmill/base/workers.h"
#include "celmill/project/project.h"

namespace celmill {

/// What `init` is to write.
struct ProjectFileDraft {
    Bytes bytes;
    int added_sections = 0;
    int unconfirmed = 0;  ///< of those
};

// Both state all that reading the art had to guess, and draft nothing if `diagnostics` then has an error. To be sure
// that their globs change no sprite, they plan the art again with a hidden copy of the draft beside the file.

/// A new project file for `path`, with the project's flags.
ProjectFileDraft initial_project_file(const Project& project, const Path& path, Workers& workers,
                                      Diagnostics& diagnostics);

/// The project's own file, with sections added for the art that it does not describe yet.
ProjectFileDraft updated_project_file(const Project& project, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

#pragma once

#include <optional>

#include "celmill/base/inputs.h"
#include "celmill/plan/list_files.h"

namespace celmill {

/// A file that art names, if it is there. Either way its path becomes an input.
inline std::optional<ArtFile> look_for_file(Inputs& inputs, const Path& path) {
    const FileStatus status = inputs.look_at(path);
    return status.kind == FileKind::file ? std::optional(ArtFile::at(path, status.stamp)) : std::nullopt;
}

}  // namespace celmill

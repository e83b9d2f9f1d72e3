#pragma once

#include <string>
#include <string_view>

#include "celmill/base/json_fwd.h"
#include "celmill/config/project.h"

namespace celmill {

inline constexpr int project_file_version = 1;

/// These throw a `SettingsError`, whose messages give the key or the line.
ProjectFile parse_project_file(const Path& path, std::string_view text);
ProjectFile read_project_file(const FileSystem& files, const Path& path);

/// The JSON Schema of a project file.
Json project_schema();

}  // namespace celmill

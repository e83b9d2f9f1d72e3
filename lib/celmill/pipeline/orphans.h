#pragma once

#include <functional>
#include <span>

#include "celmill/pipeline/manifest.h"

namespace celmill {

/// A file that looks like an output, though no manifest lists it and the build does not make it.
struct Orphan {
    std::string path;         ///< below the output folder
    bool is_certain = false;  ///< its content says that a build of this name wrote it
};

/// Looks for them where `records` write, among the kinds of file that they write there. It leaves out the files for
/// which `is_known` holds, and the atlases of other names.
std::vector<Orphan> find_orphans(const FileSystem& files, const Path& out, std::string_view build_name,
                                 std::span<const Record> records,
                                 const std::function<bool(const std::string& path, const Stamp&)>& is_known);

}  // namespace celmill

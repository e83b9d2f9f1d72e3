#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/inputs.h"
#include "celmill/base/manifest.h"
#include "celmill/base/workers.h"

namespace celmill {

struct ArtFile {
    std::string path;       ///< with slashes. A `Path` would cost several allocations for each copy
    std::string name;       ///< the file's own, as `normal_name` spells it
    std::string extension;  ///< in lower case
    Stamp stamp;
    std::optional<std::size_t> art_prefix;  ///< how much of `path` is the art folder's
    bool requested = false;                 ///< named by the user, so it is a fault if it is not art
    std::optional<std::uint64_t> content;   ///< a digest of its bytes, if it is known by them

    static ArtFile at(const Path& path, const Stamp& stamp);

    Path folder() const { return Path(path).parent_path(); }

    std::string_view stem() const {
        return std::string_view(name).substr(0, name.size() - (extension.empty() ? 0 : extension.size() + 1));
    }

    /// Its path below the art folder; its name, if it was not found in one.
    std::string below_art() const;

    /// Of its path and its stamp, or else of its `content` and its path below the art folder.
    std::uint64_t digest() const;
};

struct ArtFolder {
    Path path;
    std::string name;  ///< its path below the art folder; empty for the art folder itself
    std::vector<ArtFile> files;
};

/// Which files to list.
struct Listing {
    std::span<const std::string> exclude;
    bool skips_what_engines_ignore = false;  ///< a folder with .gdignore, and Unity's own folders
    /// If set, the listing is not of art, but of the files whose paths below a root it accepts.
    bool (*only)(std::string_view path) = nullptr;
};

/// Lists the files in and below `roots`, which are folders or files, in an order that depends on names alone, and
/// adds them to `inputs`. It opens none of them. A build that lies among the art is left out.
std::vector<ArtFolder> list_files(std::span<const Path> roots, const Listing& listing, Inputs& inputs, Workers& workers,
                                  Diagnostics& diagnostics);

/// A file saved twice within one tick of its file system's clock keeps its stamp. So one that has just been saved
/// is not read before that tick is over.
void wait_for_mtime_tick(std::span<const ArtFolder> folders);

/// A file that art names, if it is there. Either way its path becomes an input.
std::optional<ArtFile> look_for_file(Inputs& inputs, const Path& path);

}  // namespace celmill

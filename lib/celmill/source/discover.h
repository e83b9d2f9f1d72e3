#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/system.h"

namespace celmill {

/// The file in an output folder that records its build. It also marks the folder as no place to look for art.
inline constexpr std::string_view manifest_name = ".celmill-manifest";

struct ArtFile {
    std::string path;
    std::string leaf;  ///< the file's name, as `normal_name` spells it
    Stamp stamp;
    bool requested = false;  ///< named by the user, so it is a fault if it is not art
};

/// Of its path and its stamp.
std::uint64_t digest(const ArtFile& file, std::uint64_t seed);

struct ArtFolder {
    std::string path;
    std::string name;  ///< its path below the art folder; empty for the art folder itself
    bool is_build = false;
    std::vector<ArtFile> files;
};

struct DiscoverOptions {
    std::vector<std::string> exclude;
    std::string out;  ///< never entered; empty if nothing will be written
};

/// Lists the files in and below `roots`, which are folders or files, in an order that depends on names alone.
/// It opens none of them.
std::vector<ArtFolder> discover(std::span<const std::string> roots, const DiscoverOptions& options,
                                Diagnostics& diagnostics);

}  // namespace celmill

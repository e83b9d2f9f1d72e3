#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/base/file_system.h"

/// The list of the files that celmill wrote to an output folder.
namespace celmill {

inline constexpr std::string_view manifest_name = ".celmill-manifest";

/// A file that a build wrote.
struct Output {
    std::string path;  ///< below the output folder
    std::uint64_t digest = 0;
    Stamp stamp;

    static void fields(auto& self, auto& visit) { visit(self.path, self.digest, self.stamp); }
};

/// A manifest that came with a checkout must not name files outside its folder.
bool paths_stay_inside(std::span<const Output> outputs);

/// The files that one format of one job left in the folder.
struct OwnedFiles {
    std::string format;
    std::string job;
    std::vector<Output> outputs;

    static void fields(auto& self, auto& visit) { visit(self.format, self.job, self.outputs); }
};

/// What the builds of one name have left in an output folder.
struct BuildSection {
    std::string name;       ///< its `--name`, or `slice_section`
    std::uint64_t art = 0;  ///< a digest of where its art is
    std::vector<OwnedFiles> files;
    Bytes cache;  ///< what lets the next build skip work

    static void fields(auto& self, auto& visit) { visit(self.name, self.art, self.files, self.cache); }
};

inline constexpr std::string_view slice_section = "(slice)";

/// The content of .celmill-manifest. It is never needed: without it, all is built. Later releases must go on reading
/// this layout, apart from the caches, or they would not know their own files.
using Manifest = std::vector<BuildSection>;

Bytes serialise(const Manifest& manifest);

/// Empty if the bytes are damaged, or in another layout.
std::optional<Manifest> parse_manifest(ByteView bytes);

/// The paths of all that builds own in the folder. Sliced frames are not among them: they are art.
/// Empty if the folder's manifest cannot be read.
std::optional<std::vector<std::string>> built_files(const FileSystem& files, const Path& folder);

}  // namespace celmill

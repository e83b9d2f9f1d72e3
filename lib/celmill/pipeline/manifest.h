#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/export/device_notes.h"
#include "celmill/export/job.h"
#include "celmill/plan/observations.h"
#include "celmill/qa/check.h"

namespace celmill {

/// A file that a build wrote.
struct Output {
    std::string path;  ///< below the output folder
    std::uint64_t digest = 0;
    Stamp stamp;

    static void fields(auto& self, auto& visit) { visit(self.path, self.digest, self.stamp); }
};

/// All that came of one piece of work, so that the next build can skip it.
struct Record {
    std::string format;     ///< empty for the reading of a sprite
    std::string job;        ///< the sprite or the atlas; empty for the files that all sprites share
    std::uint64_t key = 0;  ///< of its inputs and settings
    std::string art_file;   ///< to blame for a clash
    int frames = 0;
    std::optional<FlashUse> flash;
    std::optional<CompressedSize> compressed;
    std::vector<std::string> claims;
    std::vector<Output> outputs;
    std::vector<NamedBytes> parts;
    Diagnostics diagnostics;

    static void fields(auto& self, auto& visit) {
        visit(self.format, self.job, self.key, self.art_file, self.frames, self.flash, self.compressed, self.claims,
              self.outputs, self.parts, self.diagnostics);
    }
};

/// The files that one piece of work left in the folder.
struct OwnedFiles {
    std::string format;
    std::string job;
    std::vector<Output> outputs;

    static void fields(auto& self, auto& visit) { visit(self.format, self.job, self.outputs); }
};

/// What lets the next build skip work. Only the very celmill that wrote it can use it.
struct BuildCache {
    std::vector<Record> records;
    std::vector<Observation> observations;
};

/// What the builds of one name have left in an output folder.
struct BuildSection {
    std::string name;       ///< its `--name`, or `slice_section`. Empty if 1.0 wrote it: the next build takes it over
    std::uint64_t art = 0;  ///< a digest of where its art is
    std::vector<OwnedFiles> files;
    Bytes cache;

    static void fields(auto& self, auto& visit) { visit(self.name, self.art, self.files, self.cache); }
};

inline constexpr std::string_view slice_section = "(slice)";

/// The content of .celmill-manifest. It is never needed: without it, all is built. Later releases must go on reading
/// this layout, apart from the caches, or they would not know their own files.
using Manifest = std::vector<BuildSection>;

Bytes serialise(const Manifest& manifest);
Bytes serialise(const BuildCache& cache);

/// Empty if the bytes are damaged.
std::optional<Manifest> parse_manifest(ByteView bytes);

/// Has nothing in it if another celmill wrote the bytes.
BuildCache parse_cache(ByteView bytes);

/// The folder's manifest: one with no sections if there is none, and nothing if it is damaged.
std::optional<Manifest> read_manifest(const FileSystem& files, const Path& folder);

/// The paths of all that builds own in the folder. Sliced frames are not among them: they are art.
std::optional<std::vector<std::string>> built_files(const FileSystem& files, const Path& folder);

}  // namespace celmill

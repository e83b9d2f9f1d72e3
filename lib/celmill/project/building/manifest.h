#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/file_system.h"
#include "celmill/export/job.h"
#include "celmill/qa/check.h"
#include "celmill/source/plan/observations.h"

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
    std::vector<std::string> claims;
    std::vector<Output> outputs;
    std::vector<NamedBytes> parts;
    Diagnostics diagnostics;

    static void fields(auto& self, auto& visit) {
        visit(self.format, self.job, self.key, self.art_file, self.frames, self.flash, self.claims, self.outputs,
              self.parts, self.diagnostics);
    }
};

/// The content of .celmill-manifest. It is private to celmill, and never needed: without it, all is built.
struct Manifest {
    std::vector<Record> records;
    std::vector<Output> leftovers;  ///< of an earlier build, which one that was killed had yet to replace or remove
    std::vector<Observation> observations;
};

Bytes serialise(const Manifest& manifest);

/// Empty if the bytes are damaged.
std::optional<Manifest> parse_manifest(ByteView bytes);

}  // namespace celmill

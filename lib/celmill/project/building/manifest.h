#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "celmill/base/system.h"
#include "celmill/project/art.h"
#include "celmill/qa/check.h"

namespace celmill {

/// A file that a build wrote.
struct Output {
    std::string path;  ///< below the output folder
    std::uint64_t digest = 0;
    Stamp stamp;
    std::string file;  ///< the art to blame for it
};

/// A sprite's share of the files that a format gathers.
struct Part {
    std::string format;
    NamedBytes content;
};

/// All that came of one piece of work, so that the next build can skip it.
struct Record {
    std::uint64_t key = 0;         ///< of its inputs and settings
    std::uint64_t neighbours = 0;  ///< of the other sheets that a guess looked at; 0 if none did
    bool apart = false;            ///< its pictures proved to be no series, and have records of their own
    int frames = 0;
    std::vector<Naming> sprites;
    std::vector<FlashUse> flash;  ///< of each sprite, if there is a budget
    std::vector<Naming> claims;
    std::vector<Output> outputs;
    std::vector<Part> parts;
    Diagnostics diagnostics;
};

/// The content of .celmill-manifest. It is private to celmill, and never needed: without it, all is built.
struct Manifest {
    std::vector<Record> records;
    std::vector<Output> leftovers;  ///< of an earlier build, which one that was killed had yet to replace or remove
};

Bytes serialise(const Manifest& manifest);

/// Empty if the bytes are damaged.
std::optional<Manifest> parse_manifest(ByteView bytes);

}  // namespace celmill

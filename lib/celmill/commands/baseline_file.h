#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "celmill/base/inputs.h"
#include "celmill/qa/baseline.h"
#include "celmill/qa/check_report.h"

/// Reads and writes baselines, and applies them to the report of a run.
namespace celmill {

/// What a baseline must know of a run, besides its findings.
struct CheckedArt {
    std::map<std::string, std::vector<std::uint64_t>> frames;  ///< the digests of each sprite's frames

    /// Whether the run would have found the entry, were it still true. A run on part of a project says nothing of
    /// the rest.
    std::function<bool(const BaselineEntry&)> covers;
};

/// Throws an `Error` that names the file.
Baseline read_baseline(const FileSystem& files, const Path& path);

/// Takes the findings that `baseline` accepts out of the report, and adds a note if it has entries to spare.
void apply_baseline(const Baseline& baseline, const Path& path, const CheckedArt& art, CheckReport& report);

/// Accepts all the findings that can be, and takes them out of the report. An earlier baseline there keeps the entries
/// that the run does not cover. Throws an `Error` if the file is any other of the `inputs`.
void write_baseline(FileSystem& files, const Path& path, const Inputs& inputs, const CheckedArt& art,
                    CheckReport& report);

}  // namespace celmill

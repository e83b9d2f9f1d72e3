#pragma once

#include <vector>

#include "celmill/config/project.h"
#include "celmill/import/engines/engine_data.h"
#include "celmill/plan/list_files.h"
#include "celmill/plan/probe_cache.h"

namespace celmill {

/// A Godot or Unity project that holds some of the art.
struct EngineProject {
    Path root;  ///< the paths in `data` are below it
    engine::EngineData data;
};

/// Reads the data of each project that one of `folders` lies in, and takes the engine's own files out of `folders`.
/// The data files become inputs, and only those that `cache` does not know are opened. What is wrong with them goes to
/// `diagnostics`, and is never an error. Does nothing under `--engine off`.
std::vector<EngineProject> read_engine_projects(const Project& project, std::vector<ArtFolder>& folders, Inputs& inputs,
                                                ProbeCache& cache, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

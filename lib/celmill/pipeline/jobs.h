#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "celmill/config/project.h"
#include "celmill/pipeline/out_folder.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

/// Sprites that some formats write together: one, those of an atlas, or all.
struct JobPlan {
    std::string name;
    std::vector<int> sprites;  ///< indexes of their plans
    std::vector<const Format*> formats;
};

/// Jobs that share sprites, so that each sprite is loaded once, and freed when its batch is done.
using Batch = std::vector<JobPlan>;

/// Which sprites one call of the format gets under these settings.
Scope scope_under(const Format& format, const Settings& settings);

std::vector<Batch> plan_jobs(std::span<const SpritePlan> sprites, std::span<const Format* const> formats,
                             const Settings& settings);

/// Stands in a job's formats to have its sprite's flash counted from the device bytes that the others write.
extern const Format flash_count;

/// The options for the job of that name, from the `settings` of each of its sprites. Warns if they differ.
ExportOptions export_options_for(const Project& project, const std::string& name,
                                 std::span<const Sprite* const> sprites, std::span<const SharedSettings> settings,
                                 Diagnostics& diagnostics);

/// Loads sprites and exports them to the output folder, unless the cache has the result.
class JobRunner {
public:
    /// Borrows all but the cache's entries, and consumes the plans.
    JobRunner(const Project& project, std::span<SpritePlan> sprites, std::vector<CacheEntry> cached, OutFolder& out,
              Workers& workers);

    /// Returns an entry for the loading of each sprite, and one for each format of each job. Thread-safe.
    std::vector<CacheEntry> run(const Batch& batch);

    /// For a partial build: keeps the files of the jobs that `entries` do not redo, and returns their cached entries.
    std::vector<CacheEntry> keep_other_jobs(std::span<const CacheEntry> entries);

    /// Writes the files that all the sprites of a format share.
    CacheEntry gather(const Format& format, std::span<CacheEntry> entries);

private:
    /// Takes the entry out of the cache, and returns it if its files are intact.
    std::optional<CacheEntry> reuse(std::uint64_t key);
    std::uint64_t key_of(const JobPlan& job, const Format& format) const;
    std::vector<CacheEntry> run_job(const JobPlan& plan, std::vector<const Sprite*> sprites,
                                    std::span<const SharedSettings> settings) const;
    void store(Exported exported, const std::string& art_file, CacheEntry& entry) const;

    const Project& project_;
    std::span<SpritePlan> plans_;
    std::vector<std::uint64_t> sprite_keys_;  ///< of each plan and its settings
    OutFolder& out_;
    Workers& workers_;
    std::mutex cache_mutex_;
    std::unordered_map<std::uint64_t, CacheEntry> cache_;
};

}  // namespace celmill

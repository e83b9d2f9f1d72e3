#pragma once

#include "celmill/config/project.h"
#include "celmill/pipeline/jobs.h"
#include "celmill/pipeline/out_folder.h"

namespace celmill {

/// Stands in a job's formats to have its sprite's flash counted from the device bytes that the others write.
extern const Format flash_count;

/// The options for the job of that name. Warns if its sprites differ in them.
ExportOptions export_options_for(const Project& project, const std::string& name,
                                 std::span<const Sprite* const> sprites, Diagnostics& diagnostics);

/// Loads sprites and exports them into the output folder, unless the last build already did.
class Maker {
public:
    /// Borrows all that it is given, and uses the plans up.
    Maker(const Project& project, std::span<SpritePlan> sprites, OutFolder& out, Workers& workers);

    /// A record of reading each sprite, and one for each format of each job. Thread-safe.
    std::vector<Record> make(const Batch& batch) const;

    /// The files that all the sprites of a format share.
    Record gather(const Format& format, std::span<Record> records) const;

private:
    std::vector<Record> run_job(const JobPlan& plan, std::vector<const Sprite*> sprites) const;
    std::uint64_t key_of(const JobPlan& job, const Format& format) const;
    void store(Exported exported, const std::string& art_file, Record& record) const;

    const Project& project_;
    std::span<SpritePlan> plans_;
    std::vector<std::uint64_t> sprite_keys_;  ///< of each plan and its settings
    OutFolder& out_;
    Workers& workers_;
};

}  // namespace celmill

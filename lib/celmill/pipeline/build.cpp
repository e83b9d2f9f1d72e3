#include "celmill/pipeline/build.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/system.h"
#include "celmill/base/text.h"
#include "celmill/export/writers.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/depfile.h"
#include "celmill/pipeline/jobs.h"

namespace celmill {
namespace {

using Formats = std::vector<const Format*>;

/// A note if the build puts a C file in an Arduino sketch, in a folder that Arduino does not compile.
Diagnostics check_arduino_folder(const Project& project) {
    const Settings& settings = project.settings();
    if (std::ranges::count(settings.to, "c", &Format::name) == 0) return {};
    const FileSystem& files = project.files();
    const Path out = normal_path(files.canonical(settings.out));
    for (Path sketch = out; sketch.has_filename(); sketch = sketch.parent_path()) {
        // Arduino knows a sketch by a file that has the folder's name.
        const std::string main_file = sketch.filename().string() + ".ino";
        if (!files.is_file(sketch / main_file)) continue;
        if (out == sketch || is_within(out, sketch / "src")) return {};
        return {note(Rule::format_limit,
                     fmt::format("{} will not link with the C file in {}: Arduino compiles only a sketch's own folder "
                                 "and its src",
                                 main_file, settings.out.generic_string()),
                     "build into the sketch's src with -o, or use --to header")};
    }
    return {};
}

void check_collisions(std::span<const CacheEntry> entries, const Path& out, Diagnostics& diagnostics) {
    // Sprites of one name have been reported, and would clash in every file.
    if (std::ranges::count(diagnostics, Rule::name_clash, &Diagnostic::rule) > 0) return;
    std::unordered_map<std::string, const CacheEntry*> paths;
    std::unordered_map<std::string_view, const CacheEntry*> claims;
    std::set<std::pair<std::string_view, std::string_view>> reported;
    const auto report = [&](const std::string& first, const std::string& second, const std::string& what) {
        const bool is_key = what.find(" animation '") != std::string::npos ||
                            what.find(" frame '") != std::string::npos || what.find(" region '") != std::string::npos;
        if (!reported.emplace(first, second).second) return;
        diagnostics.push_back(
            {.rule = Rule::name_clash,
             .file = second,
             .message = first == second ? fmt::format("two of its names would both make {}", what)
                                        : fmt::format("it and {} would both make {}", first, what),
             .hint =
                 is_key
                     ? "rename one, leave it out with --exclude, or tell them apart with --frame-key or --animation-key"
                     : "rename one, or leave it out with --exclude"});
    };
    paths.reserve(entries.size());
    claims.reserve(4 * entries.size());
    for (const CacheEntry& entry : entries) {
        for (const Output& output : entry.outputs) {
            const auto [known, is_new] = paths.try_emplace(fold_case(output.path), &entry);
            if (!is_new) report(known->second->art_file, entry.art_file, below(out, output.path).generic_string());
        }
        for (const std::string& claim : entry.claims) {
            const auto [known, is_new] = claims.try_emplace(claim, &entry);
            if (!is_new) report(known->second->art_file, entry.art_file, claim);
        }
    }
}

/// Says what `--compress` saved, and checks `--budget`.
void check_flash(const Project& project, std::span<const CacheEntry> entries, Diagnostics& diagnostics) {
    std::vector<FlashUse> flash;
    std::map<std::string, CompressedSize> compressed;
    for (const CacheEntry& entry : entries) {
        if (entry.flash) flash.push_back(*entry.flash);
        // By name, since a partial build has no plans for the entries that it keeps.
        if (entry.compressed && !project.resolve(entry.job)->allows(Rule::compressed))
            compressed.emplace(entry.job, *entry.compressed);
    }
    if (!compressed.empty()) diagnostics.push_back(compression_note(compressed));
    if (const auto budget = project.settings().qa.budget) append(diagnostics, check_budget(std::move(flash), *budget));
}

/// A partial build keeps the files that its sprites share with others complete. For an atlas, that takes all its
/// sprites. A common header can be made from the cache, unless that is gone.
Formats formats_needing_all_sprites(const Project& project, const Formats& formats, const BuildCache& cache) {
    const Settings& settings = project.settings();
    const auto exists = [&](const ExportedFile& file) { return project.files().exists(settings.out / file.name); };
    Formats needing_all;
    for (const Format* format : formats) {
        Exported shared;
        if (format->gather != nullptr && std::ranges::count(cache.entries, format->name, &CacheEntry::format) == 0)
            format->gather({}, settings.exports.project_name, shared);
        if (scope_under(*format, settings) != Scope::sprite || std::ranges::any_of(shared.files, exists))
            needing_all.push_back(format);
    }
    return needing_all;
}

struct BuildPlan {
    Formats formats;
    std::vector<SpritePlan> sprites;
    std::vector<Batch> batches;
    BuildCache cache;         ///< the last build's entries, and what planning has now found out
    bool is_partial = false;  ///< the outputs of other sprites stay
};

/// Drops the work that a partial build does not need. Returns whether any sprite is selected.
bool narrow_jobs(BuildPlan& plan, const Selection& selection, const Formats& needing_all) {
    const auto is_wanted = [&](int index) { return is_selected(plan.sprites[index], selection); };
    const auto is_needless = [&](const Format* format) {
        return format->gather == nullptr || std::ranges::count(needing_all, format) == 0;
    };
    bool any_selected = false;
    for (Batch& batch : plan.batches) {
        for (JobPlan& job : batch) {
            const bool has_selected = std::ranges::any_of(job.sprites, is_wanted);
            any_selected = any_selected || has_selected;
            if (!has_selected) std::erase_if(job.formats, is_needless);
        }
        std::erase_if(batch, [](const JobPlan& job) { return job.formats.empty(); });
    }
    return any_selected;
}

/// Adds the verdict on each sheet that detection cut, by its file.
void add_verdicts(const SpritePlan& plan, std::map<std::string, Verdict>& verdicts) {
    const Origin& origin = plan.origin;
    if (const auto* joined = std::get_if<JoinedParts>(&plan.cut)) {
        for (const SpritePlan& part : joined->parts) add_verdicts(part, verdicts);
    } else if (origin.cell_from == CellFrom::pixels && origin.guess) {
        verdicts.emplace(origin.file, origin.guess->verdict);
    }
}

/// Counts the sheets that the jobs cut from pixels, and makes an error of the warning about each whose cell is unknown.
void check_guesses(const BuildPlan& plan, BuildResult& result) {
    std::map<std::string, Verdict> verdicts;
    for (const Batch& batch : plan.batches) {
        for (const JobPlan& job : batch) {
            for (const int index : job.sprites) add_verdicts(plan.sprites[index], verdicts);
        }
    }
    result.cut_from_pixels = count_of(verdicts);
    for (Diagnostic& each : result.diagnostics) {
        const auto sheet = verdicts.find(each.file);
        if (each.rule == Rule::cell_guess && each.severity == Severity::warning && sheet != verdicts.end() &&
            sheet->second == Verdict::some_grid)
            each.severity = Severity::error;
    }
}

/// Lists the art, and plans its sprites and the jobs that write them.
BuildPlan plan_build(const Project& project, Formats formats, OutFolder& out, Workers& workers, BuildResult& result) {
    const Selection selection = project.selection_of_flags();
    BuildPlan plan{.formats = std::move(formats), .cache = out.take_cache(), .is_partial = !selection.is_all()};
    const Formats needing_all =
        plan.is_partial ? formats_needing_all_sprites(project, plan.formats, plan.cache) : Formats();

    out.hide_from(result.inputs);
    hide_depfile(project, result.inputs);
    std::vector<ArtFolder> folders = list_art(project, result.inputs, workers, result.diagnostics);
    if (!out.is_read_only()) wait_for_mtime_tick(folders);

    ProbeCache observations(std::move(plan.cache.observations));
    plan.sprites = plan_art(project, std::move(folders), needing_all.empty() ? selection : Selection(), result.inputs,
                            observations, workers, result.diagnostics);
    plan.cache.observations = observations.sorted(plan.is_partial);
    out.protect(result.inputs);

    plan.batches = plan_jobs(plan.sprites, plan.formats, project.settings());
    if (plan.is_partial && !narrow_jobs(plan, selection, needing_all) && !has_failure(result.diagnostics)) {
        std::vector<std::string> names;
        for (const SpritePlan& sprite : plan.sprites) names.push_back(sprite.name);
        result.diagnostics.push_back(nothing_selected(selection, names));
    }
    check_guesses(plan, result);
    return plan;
}

void add_to_result(const CacheEntry& entry, BuildResult& result) {
    append(result.diagnostics, entry.diagnostics);
    result.sprites += entry.format.empty() ? 1 : 0;
    result.frames += entry.frames;
    result.files += count_of(entry.outputs);
}

/// Loads and exports what the cache lacks, and returns the next cache. The files wait in `out` for its `commit`.
BuildCache run_jobs(const Project& project, BuildPlan plan, OutFolder& out, Workers& workers, const Progress& progress,
                    BuildResult& result) {
    JobRunner runner(project, plan.sprites, std::move(plan.cache.entries), out, workers);
    std::vector<std::vector<CacheEntry>> by_batch(plan.batches.size());
    std::atomic<int> done = 0;
    workers.for_each(count_of(by_batch), [&](int i) {
        by_batch[i] = runner.run(plan.batches[i]);
        if (progress) progress(++done, count_of(by_batch));
    });
    std::vector<CacheEntry> entries;
    entries.reserve(plan.sprites.size() * (plan.formats.size() + 1) + plan.formats.size());
    for (std::vector<CacheEntry>& each : by_batch) append(entries, std::move(each));
    for (const CacheEntry& entry : entries) add_to_result(entry, result);

    if (plan.is_partial) append(entries, runner.keep_other_jobs(entries));
    for (const Format* format : plan.formats) {
        if (format->gather == nullptr) continue;
        std::erase_if(entries, [&](const CacheEntry& each) { return each.job.empty() && each.format == format->name; });
        entries.push_back(runner.gather(*format, entries));
        add_to_result(entries.back(), result);
    }
    return {std::move(entries), std::move(plan.cache.observations)};
}

/// Every stage of a build but the last, in which the output folder changes.
BuildCache make_outputs(const Project& project, OutFolder& out, Workers& workers, const Progress& progress,
                        BuildResult& result) {
    Formats formats = project.settings().to;
    if (project.settings().qa.budget) formats.push_back(&flash_count);
    append(result.diagnostics, project.template_faults());
    BuildPlan plan = plan_build(project, std::move(formats), out, workers, result);
    std::vector<const Settings*> of_sprites;
    for (const SpritePlan& sprite : plan.sprites) of_sprites.push_back(sprite.settings.get());
    append(result.diagnostics, ignored_settings(of_sprites, std::ranges::any_of(plan.sprites, &SpritePlan::is_font)));
    append(result.diagnostics, check_arduino_folder(project));
    BuildCache made = run_jobs(project, std::move(plan), out, workers, progress, result);
    check_flash(project, made.entries, result.diagnostics);
    check_collisions(made.entries, project.settings().out, result.diagnostics);
    return made;
}

bool has_failed(const Project& project, const BuildResult& result) {
    return has_failure(project.filtered(result.diagnostics), project.settings().strict);
}

void commit(BuildCache made, OutFolder& out, BuildResult& result) {
    append(result.diagnostics, out.commit(std::move(made)));
    result.written = out.written();
    result.removed = out.removed();
}

void build_folder(const Project& project, Workers& workers, const Progress& progress, BuildResult& result) {
    OutFolder out(project, project.settings().exports.project_name, Access::write);
    BuildCache made = make_outputs(project, out, workers, progress, result);
    if (has_failed(project, result)) return;
    DepfileRule rule = begin_depfile(project, result.inputs, made.entries, result.diagnostics);
    commit(std::move(made), out, result);
    finish_depfile(project, result.inputs, std::move(rule), result.diagnostics);
}

void verify_folder(const Project& project, Workers& workers, const Progress& progress, BuildResult& result) {
    OutFolder out(project, project.settings().exports.project_name, Access::read_only);
    const BuildCache made = make_outputs(project, out, workers, progress, result);
    if (!has_failure(project.filtered(result.diagnostics))) append(result.diagnostics, out.staleness(made.entries));
}

void slice_into_folder(const Project& project, Workers& workers, const Progress& progress, BuildResult& result) {
    static constexpr Format frames{.name = "slice", .write = write_frames};
    OutFolder out(project, slice_section, Access::write);
    BuildPlan plan = plan_build(project, {&frames}, out, workers, result);
    plan.is_partial = true;  // the frames that were sliced from other art stay
    BuildCache made = run_jobs(project, std::move(plan), out, workers, progress, result);
    check_collisions(made.entries, project.settings().out, result.diagnostics);
    if (!has_failed(project, result)) commit(std::move(made), out, result);
}

/// Runs one of those three. An `Error` ends it, and joins its diagnostics.
BuildResult result_of(decltype(build_folder)* command, const Project& project, const Progress& progress,
                      const StepListener& steps) {
    BuildResult result{.inputs = project.inputs()};
    attempt(result.diagnostics, project.settings().out.generic_string(), [&] {
        Workers workers(project.settings().jobs, steps);
        command(project, workers, progress, result);
    });
    result.diagnostics = project.filtered(std::move(result.diagnostics));
    result.succeeded = !has_failure(result.diagnostics, project.settings().strict);
    return result;
}

}  // namespace

BuildResult build(const Project& project, const Progress& progress, const StepListener& steps) {
    return result_of(project.settings().verify ? verify_folder : build_folder, project, progress, steps);
}

BuildResult slice(const Project& project, const Progress& progress, const StepListener& steps) {
    return result_of(slice_into_folder, project, progress, steps);
}

}  // namespace celmill

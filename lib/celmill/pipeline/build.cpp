#include "celmill/pipeline/build.h"

#include <atomic>
#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <thread>
#include <unordered_map>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/system.h"
#include "celmill/base/text.h"
#include "celmill/export/writers.h"
#include "celmill/pipeline/art.h"
#include "celmill/pipeline/depfile.h"
#include "celmill/pipeline/ignored_settings.h"
#include "celmill/pipeline/make.h"
#include "celmill/pipeline/single_file.h"
#include "celmill/pipeline/sketch.h"

namespace celmill {
namespace {

using Formats = std::vector<const Format*>;

/// A file saved twice within one tick of its file system's clock keeps its stamp. So one that has just been saved
/// is not read before that tick is over.
void let_stamps_settle(std::span<const ArtFolder> folders) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    std::chrono::nanoseconds wait{0};
    for (const ArtFolder& folder : folders) {
        for (const ArtFile& file : folder.files) {
            const std::chrono::nanoseconds changed(file.stamp.changed_ns);
            const std::chrono::nanoseconds tick = changed % 1s == 0s ? 2000ms : file_clock_tick;
            if (changed <= now + tick) wait = std::max(wait, changed + tick - now);
        }
    }
    std::this_thread::sleep_for(wait);
}

void check_collisions(std::span<const Record> records, const Path& out, Diagnostics& diagnostics) {
    std::unordered_map<std::string, const Record*> paths;
    std::unordered_map<std::string_view, const Record*> claims;
    std::set<std::pair<std::string_view, std::string_view>> reported;
    const auto report = [&](const std::string& first, const std::string& second, const std::string& what) {
        if (!reported.emplace(first, second).second) return;
        diagnostics.push_back({.rule = Rule::name_clash,
                               .file = second,
                               .message = first == second ? fmt::format("two of its names would both make {}", what)
                                                          : fmt::format("it and {} would both make {}", first, what),
                               .hint = "rename one, or leave it out with --exclude"});
    };
    paths.reserve(records.size());
    claims.reserve(4 * records.size());
    for (const Record& record : records) {
        for (const Output& output : record.outputs) {
            const auto [known, is_new] = paths.try_emplace(fold_case(output.path), &record);
            if (!is_new) report(known->second->art_file, record.art_file, below(out, output.path).generic_string());
        }
        for (const std::string& claim : record.claims) {
            const auto [known, is_new] = claims.try_emplace(claim, &record);
            if (!is_new) report(known->second->art_file, record.art_file, claim);
        }
    }
}

/// One run of `build` or `slice`: list, plan, load, export, write.
class BuildRun {
public:
    BuildRun(const Project& project, Purpose purpose, Formats formats, const Progress& progress,
             const StepListener& steps, BuildResult& result)
        : project_(project),
          settings_(project.settings()),
          purpose_(purpose),
          formats_(std::move(formats)),
          progress_(progress),
          result_(result),
          selection_(project.selection_of_flags()),
          workers_(settings_.jobs, steps) {
        if (settings_.qa.budget && purpose != Purpose::slice) formats_.push_back(&flash_count);
    }

    void run() {
        Diagnostics& diagnostics = result_.diagnostics;
        Inputs& inputs = result_.inputs;
        if (purpose_ != Purpose::slice) append(diagnostics, project_.template_faults());
        OutFolder out(project_, purpose_);
        out.hide_from(inputs);
        if (may_hold_depfile()) inputs.ignore(settings_.depfile);
        std::vector<ArtFolder> folders = list_art(project_, inputs, workers_, diagnostics);
        if (purpose_ != Purpose::verify) let_stamps_settle(folders);

        const Formats whole_formats = formats_needing_all_sprites(out);
        std::optional<Observations> observations(out.take_observations());
        std::vector<SpritePlan> sprites =
            plan_art(project_, std::move(folders), whole_formats.empty() ? selection_ : Selection(), inputs,
                     *observations, workers_, diagnostics);
        out.protect(inputs);
        if (purpose_ != Purpose::slice) append(diagnostics, ignored_settings(project_, sprites));
        if (purpose_ != Purpose::slice) append(diagnostics, uncompiled_in_sketch(project_));

        BuildCache made;
        workers_.for_each(2, [&](int task) {
            if (task == 0) {
                made.records = make_all(sprites, plan_selected_jobs(sprites, whole_formats), out);
            } else {
                // There are some for each file, so at the end they would keep every other thread waiting.
                made.observations = observations->sorted(!selection_.is_all());
                observations.reset();
            }
        });
        review(made.records);
        if (purpose_ == Purpose::verify && !has_failure(diagnostics)) append(diagnostics, out.staleness(made.records));
        if (purpose_ == Purpose::verify || has_failure(diagnostics, settings_.strict)) return;
        write(std::move(made), out);
        project_.filter_diagnostics(diagnostics);
    }

private:
    bool may_hold_depfile() const {
        const FileSystem& files = project_.files();
        if (!files.is_file(settings_.depfile)) return true;
        const Bytes bytes = files.read(settings_.depfile);
        return bytes.empty() || is_own_depfile(bytes);
    }

    /// A build of some sprites keeps the files that they share with the others whole. For an atlas, that takes all
    /// its sprites. A common header can be made from the last build's records, unless those are gone.
    Formats formats_needing_all_sprites(const OutFolder& out) const {
        Formats whole;
        for (const Format* format : selection_.is_all() ? Formats() : formats_) {
            Exported shared;
            if (format->gather != nullptr && !out.has_records_of(format->name))
                format->gather({}, settings_.exports.project_name, shared);
            const auto is_there = [&](const ExportedFile& file) {
                return project_.files().exists(settings_.out / file.name);
            };
            if (scope_under(*format, settings_) != Scope::sprite || std::ranges::any_of(shared.files, is_there))
                whole.push_back(format);
        }
        return whole;
    }

    std::vector<Batch> plan_selected_jobs(std::span<const SpritePlan> sprites, const Formats& whole_formats) {
        std::vector<Batch> batches = plan_jobs(sprites, formats_, settings_);
        if (selection_.is_all()) return batches;
        const auto is_selected = [&](int index) { return selection_.has_sprite(sprites[index]); };
        bool any_selected = false;
        for (Batch& batch : batches) {
            for (JobPlan& job : batch) {
                const bool has_selected = std::ranges::any_of(job.sprites, is_selected);
                any_selected = any_selected || has_selected;
                std::erase_if(job.formats, [&](const Format* format) {
                    return !has_selected &&
                           (format->gather == nullptr || std::ranges::count(whole_formats, format) == 0);
                });
            }
            std::erase_if(batch, [](const JobPlan& job) { return job.formats.empty(); });
        }
        if (!any_selected && !has_failure(result_.diagnostics)) {
            std::vector<std::string> names;
            for (const SpritePlan& sprite : sprites) names.push_back(sprite.name);
            result_.diagnostics.push_back(nothing_selected(selection_, names));
        }
        return batches;
    }

    std::vector<Record> make_all(std::span<SpritePlan> sprites, std::span<const Batch> batches, OutFolder& out) {
        const Maker maker(project_, sprites, out, workers_);
        std::vector<std::vector<Record>> made(batches.size());
        std::atomic<int> done = 0;
        workers_.for_each(count_of(batches), [&](int i) {
            made[i] = maker.make(batches[i]);
            if (progress_) progress_(++done, count_of(batches));
        });
        std::vector<Record> records;
        records.reserve(sprites.size() * (formats_.size() + 1) + formats_.size());
        for (std::vector<Record>& each : made) append(records, std::move(each));
        for (const Record& record : records) take_note_of(record);

        if (!selection_.is_all() || purpose_ == Purpose::slice) append(records, out.keep_the_rest(records));
        for (const Format* format : formats_) {
            if (format->gather == nullptr) continue;
            std::erase_if(records,
                          [&](const Record& record) { return record.job.empty() && record.format == format->name; });
            Record shared = maker.gather(*format, records);
            take_note_of(records.emplace_back(std::move(shared)));
        }
        return records;
    }

    void take_note_of(const Record& record) {
        append(result_.diagnostics, record.diagnostics);
        result_.sprites += record.format.empty() ? 1 : 0;
        result_.frames += record.frames;
        result_.files += count_of(record.outputs);
    }

    /// Reports what is wrong with the records together.
    void review(std::span<const Record> records) {
        Diagnostics& diagnostics = result_.diagnostics;
        std::vector<FlashUse> flash;
        std::map<std::string, CompressedSize> compressed;
        for (const Record& record : records) {
            if (record.flash) flash.push_back(*record.flash);
            if (record.compressed && std::ranges::count(project_.settings_for(record.job).allow, Rule::compressed) == 0)
                compressed.emplace(record.job, *record.compressed);
        }
        if (!compressed.empty()) diagnostics.push_back(compression_note(compressed));
        if (settings_.qa.budget) append(diagnostics, check_budget(std::move(flash), *settings_.qa.budget));
        if (std::ranges::count(diagnostics, Rule::name_clash, &Diagnostic::rule) == 0)
            check_collisions(records, settings_.out, diagnostics);
        project_.filter_diagnostics(diagnostics);
        drop_repeated_ignored_settings(diagnostics);
    }

    void write(BuildCache made, OutFolder& out) {
        const bool has_depfile = purpose_ == Purpose::build && !settings_.depfile.empty();
        DepfileRule rule = has_depfile ? depfile_rule(made.records) : DepfileRule();
        // Until the outputs are in place, the rule must run again whatever the time of its target.
        if (has_depfile) write_depfile(rule);
        append(result_.diagnostics, out.commit(std::move(made)));
        result_.written = out.written();
        result_.removed = out.removed();
        if (!has_depfile) return;
        // Art that was saved during this run is older than the target will be.
        rule.runs_again = result_.inputs.digest_now() != result_.inputs.digest_then();
        write_depfile(rule);
        FileSystem& files = project_.files();
        if (!files.exists(rule.target)) replace_file(files, rule.target, ByteView());
        files.touch(rule.target, nullptr);
    }

    DepfileRule depfile_rule(std::span<const Record> records) const {
        const Path manifest = below(settings_.out, manifest_name);
        DepfileRule rule{.target = settings_.depfile_target.empty() ? manifest : settings_.depfile_target,
                         .for_make = is_run_by_make(),
                         .runs_again = true};
        for (const Record& record : records) {
            for (const Output& output : record.outputs) rule.outputs.push_back(below(settings_.out, output.path));
        }
        guard_single_file(result_.inputs, settings_.depfile, "the depfile");
        const FileSystem& files = project_.files();
        const Path depfile = files.canonical(settings_.depfile);
        const auto is_depfile = [&](const Path& path) {
            return path.filename() == settings_.depfile.filename() && files.canonical(path) == depfile;
        };
        if (is_depfile(manifest) || is_depfile(rule.target) || std::ranges::any_of(rule.outputs, is_depfile)) {
            fail_at(settings_.depfile.generic_string(), Rule::name_clash,
                    "both the depfile and an output would be written there",
                    "give --depfile another name, such as sprites.d");
        }
        return rule;
    }

    void write_depfile(const DepfileRule& rule) {
        const auto is_own = [&] { return is_own_depfile(project_.files().read(settings_.depfile)); };
        append(result_.diagnostics, write_single_file(project_.files(), settings_.depfile,
                                                      source_of(depfile_text(rule, result_.inputs)), is_own));
    }

    const Project& project_;
    const Settings& settings_;
    Purpose purpose_;
    Formats formats_;
    const Progress& progress_;
    BuildResult& result_;
    Selection selection_;
    Workers workers_;
};

BuildResult run_build(const Project& project, Purpose purpose, Formats formats, const Progress& progress,
                      const StepListener& steps) {
    BuildResult result{.inputs = project.inputs()};
    attempt(result.diagnostics, project.settings().out.generic_string(),
            [&] { BuildRun(project, purpose, std::move(formats), progress, steps, result).run(); });
    result.succeeded = !has_failure(result.diagnostics, project.settings().strict);
    return result;
}

}  // namespace

BuildResult build(const Project& project, const Progress& progress, const StepListener& steps) {
    return run_build(project, project.settings().verify ? Purpose::verify : Purpose::build, project.settings().to,
                     progress, steps);
}

BuildResult slice(const Project& project, const Progress& progress, const StepListener& steps) {
    static constexpr Format frames{.name = "slice", .write = write_frames};
    return run_build(project, Purpose::slice, {&frames}, progress, steps);
}

}  // namespace celmill

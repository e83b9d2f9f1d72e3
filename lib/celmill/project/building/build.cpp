#include "celmill/project/building/build.h"

#include <chrono>
#include <thread>
#include <unordered_map>

#include <fmt/core.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/export/writers.h"
#include "celmill/project/building/depfile.h"
#include "celmill/project/building/make.h"

namespace celmill {
namespace {

/// A file saved twice within one tick of its file system's clock keeps its stamp. So one that has just been saved
/// is not read before that tick is over.
void let_stamps_settle(std::span<const ArtFolder> folders) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    std::chrono::nanoseconds wait{0};
    for (const ArtFolder& folder : folders) {
        for (const ArtFile& file : folder.files) {
            const std::chrono::nanoseconds changed(file.stamp.changed_ns);
            const std::chrono::nanoseconds tick = changed % 1s == 0s ? 2000ms : 12ms;
            if (changed <= now + tick) wait = std::max(wait, changed + tick - now);
        }
    }
    std::this_thread::sleep_for(wait);
}

void check_collisions(std::span<const Record> records, const std::string& out, Diagnostics& diagnostics) {
    std::unordered_map<std::string, const Output*> paths;
    std::unordered_map<std::string_view, const Naming*> claims;
    std::set<std::pair<std::string_view, std::string_view>> reported;
    const auto report = [&](const std::string& first, const std::string& second, const std::string& what) {
        if (!reported.emplace(first, second).second) return;
        diagnostics.push_back({.rule = Rule::name_clash,
                               .file = second,
                               .message = first == second ? fmt::format("two of its names would both make {}", what)
                                                          : fmt::format("it and {} would both make {}", first, what),
                               .hint = "rename one, or leave it out with --exclude"});
    };
    for (const Record& record : records) {
        for (const Output& output : record.outputs) {
            const auto [known, is_new] = paths.try_emplace(fold_case(output.path), &output);
            if (!is_new) report(known->second->file, output.file, join_path(out, output.path));
        }
        for (const Naming& claim : record.claims) {
            const auto [known, is_new] = claims.try_emplace(claim.name, &claim);
            if (!is_new) report(known->second->file, claim.file, claim.name);
        }
    }
}

std::vector<Record> make_all(const Maker& maker, const Art& art, Workers& workers, const Progress& progress) {
    const std::vector<std::vector<const Source*>> units = maker.units_of(art.sources);
    std::vector<std::vector<Record>> made(units.size());
    std::atomic<int> done = 0;
    workers.for_each(count_of(units), [&](int i) {
        made[i] = maker.make(units[i]);
        if (progress) progress(++done, count_of(units));
    });
    std::vector<Record> records;
    for (std::vector<Record>& each : made) std::ranges::move(each, std::back_inserter(records));
    records.push_back(maker.gather(records));
    return records;
}

/// Counts what the records hold, and reports what is wrong with them.
void review(const Project& project, Purpose purpose, const Art& art, std::span<const Record> records,
            BuildResult& result) {
    Diagnostics& diagnostics = result.diagnostics;
    std::vector<Naming> names;
    std::vector<FlashUse> flash;
    for (const Record& record : records) {
        flash.insert(flash.end(), record.flash.begin(), record.flash.end());
        diagnostics.insert(diagnostics.end(), record.diagnostics.begin(), record.diagnostics.end());
        names.insert(names.end(), record.sprites.begin(), record.sprites.end());
        result.frames += record.frames;
        result.files += count_of(record.outputs);
    }
    result.sprites = count_of(names);
    const Settings& settings = project.settings();
    if (settings.qa.budget && purpose != Purpose::slice)
        append(diagnostics, check_budget(std::move(flash), *settings.qa.budget));
    project.sift(diagnostics);
    check_names(project, art, std::move(names), diagnostics);
    if (std::ranges::count(diagnostics, Rule::name_clash, &Diagnostic::rule) == 0)
        check_collisions(records, settings.out, diagnostics);
    project.sift(diagnostics);
}

void write_depfile(const Project& project, const Art& art) {
    const Settings& settings = project.settings();
    const Stamp stamp = status_of(settings.depfile).stamp;
    for (const Source& source : art.sources) {
        if (std::ranges::none_of(source.files(), [&](const ArtFile* file) { return file->stamp.same_file(stamp); }))
            continue;
        fail_at(settings.depfile, Rule::overwrites_art, "it is an input, and the depfile would overwrite it",
                "name another file");
    }
    replace_file(settings.depfile, depfile_text(join_path(settings.out, manifest_name), project, art));
}

void run_stages(const Project& project, Purpose purpose, std::span<const Format* const> formats,
                const Progress& progress, BuildResult& result) {
    const Settings& settings = project.settings();
    Diagnostics& diagnostics = result.diagnostics;
    std::vector<ArtFolder> folders = list_art(project, settings.out, diagnostics);
    if (purpose == Purpose::build) let_stamps_settle(folders);
    const Art art = sort_art(project, std::move(folders), diagnostics);

    OutFolder out(settings.out, purpose, project.art(), art);
    Workers workers(settings.jobs);
    std::vector<Record> records = make_all(Maker(project, formats, out, workers), art, workers, progress);
    review(project, purpose, art, records, result);
    if (purpose == Purpose::verify && !has_failure(diagnostics)) append(diagnostics, out.staleness(records));
    if (purpose == Purpose::verify || has_failure(diagnostics, settings.strict)) return;

    const bool has_depfile = purpose == Purpose::build && !settings.depfile.empty();
    if (has_depfile) write_depfile(project, art);
    out.commit(std::move(records));
    // It is the depfile's target, so it must be newer than the art even if nothing came of the change.
    if (const std::string stamp = join_path(settings.out, manifest_name);
        has_depfile && status_of(stamp).kind == FileKind::file)
        touch_file(stamp);
    result.written = out.written();
    result.removed = out.removed();
}

BuildResult run(const Project& project, Purpose purpose, std::span<const Format* const> formats,
                const Progress& progress) {
    BuildResult result;
    attempt(result.diagnostics, project.settings().out,
            [&] { run_stages(project, purpose, formats, progress, result); });
    result.succeeded = !has_failure(result.diagnostics, project.settings().strict);
    return result;
}

}  // namespace

BuildResult build(const Project& project, const Progress& progress) {
    return run(project, project.settings().verify ? Purpose::verify : Purpose::build, project.settings().to, progress);
}

BuildResult slice(const Project& project, const Progress& progress) {
    static constexpr Format frames{.name = "slice", .write = write_frames};
    return run(project, Purpose::slice, std::array{&frames}, progress);
}

std::uint64_t art_digest(const Project& project) {
    Diagnostics faults;
    std::uint64_t sum = 0;
    for (const ArtFolder& folder : list_art(project, project.settings().out, faults)) {
        for (const ArtFile& file : folder.files) sum = digest(file, sum);
    }
    return sum + faults.size();
}

}  // namespace celmill

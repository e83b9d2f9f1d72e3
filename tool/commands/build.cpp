// `build` and `slice`.
#include "celmill/pipeline/build.h"

#include <chrono>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/inputs.h"
#include "celmill/base/text.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

std::string totals(const BuildResult& result, const Settings& settings, std::chrono::steady_clock::duration took) {
    const std::string out = printable(settings.out.generic_string());
    if (!result.succeeded) {
        return fmt::format("{}, {}{}; {} is unchanged\n", plural(count(result.diagnostics, Severity::error), "error"),
                           plural(count(result.diagnostics, Severity::warning), "warning"),
                           has_failure(result.diagnostics) ? "" : " under --strict", out);
    }
    std::string changes = result.written > 0 ? fmt::format("{} written", result.written) : "";
    if (result.removed > 0) changes += fmt::format("{}{} removed", changes.empty() ? "" : ", ", result.removed);
    if (changes.empty()) changes = "up to date";
    if (result.cut_from_pixels > 0)
        changes += fmt::format("; {} cut from pixels", plural(result.cut_from_pixels, "sheet"));
    return fmt::format("{}, {}: {} in {}, {} ({} ms)\n", plural(result.sprites, "sprite"),
                       plural(result.frames, "frame"), plural(result.files, "file"), out, changes,
                       std::chrono::ceil<std::chrono::milliseconds>(took).count());
}

/// Runs `build` or `slice` with a progress line, and prints its diagnostics and one line of totals.
BuildResult write_folder(const Project& project, decltype(build)* write) {
    const Settings& settings = project.settings();
    const auto start = std::chrono::steady_clock::now();
    ProgressLine line(settings.quiet);
    BuildResult result = write(project, [&](int done, int total) { line.update(done, total); }, line.listener());
    line.erase();
    report(result.diagnostics, project);
    if (!settings.quiet)
        (result.succeeded ? print : print_error)(totals(result, settings, std::chrono::steady_clock::now() - start));
    return result;
}

Exit exit_for(const BuildResult& result) {
    return result.succeeded ? Exit::fine : Exit::failed;
}

/// Builds, or says why the project cannot be read, and returns what that depended on.
Inputs build_once(const Invocation& invocation) {
    Inputs of_settings(disk());
    of_settings.look_at(invocation.request().project_file_path());
    try {
        return write_folder(Project(invocation.request()), build).inputs;
    } catch (const SettingsError& error) {
        report(error.faults());
    } catch (const Error& error) {
        report({error.diagnostic()});
    }
    return of_settings;
}

/// Returns on Ctrl-C, or once a change has lasted for one poll, by when most saves are complete.
void wait_for_change(const Inputs& inputs) {
    using namespace std::chrono_literals;
    InputWatch watch(inputs);
    const std::uint64_t built = inputs.digest_then();
    for (std::uint64_t seen = built; !is_interrupted(); std::this_thread::sleep_for(100ms)) {
        if (seen == built && !watch.may_have_changed()) continue;
        const std::uint64_t now = inputs.digest_now();
        if (std::exchange(seen, now) == now && now != built) return;
    }
}

Exit watch(const Invocation& invocation) {
    catch_interrupts();
    Inputs inputs = build_once(invocation);
    print_error("watching for changes; Ctrl-C stops\n");
    for (wait_for_change(inputs); !is_interrupted(); wait_for_change(inputs)) inputs = build_once(invocation);
    return Exit::fine;
}

Exit run_build(const Invocation& invocation) {
    const Project project(invocation.request());
    return project.settings().watch ? watch(invocation) : exit_for(write_folder(project, build));
}

Exit run_slice(const Invocation& invocation) {
    // Not the project's "out": frames do not belong in a build.
    if (!invocation.has("out")) fail(Rule::bad_usage, "slice needs a folder for the frames", "add -o frames");
    Request request = invocation.request();
    request.flags.push_back({find_setting("out"), {invocation.value_of("out")}});
    request.flags.push_back({find_setting("verify"), {"false"}});
    return exit_for(write_folder(Project(std::move(request)), slice));
}

}  // namespace

Command build_command() {
    return {.name = "build",
            .operands = "[ART...]",
            .summary = "write atlases, headers and engine files",
            .own_options = {option_for(*find_setting("sprite"))},
            .topics = {Topic::output, Topic::build, Topic::reading, Topic::preparing, Topic::animation, Topic::atlas,
                       Topic::device, Topic::run},
            .main_flags = {"out", "to", "cell", "fps", "fit", "watch", "atlas", "pack", "trim", "padding", "layout",
                           "mask", "invert", "dither", "compress"},
            .examples = {"celmill build art -o out --to atlas,header",
                         "celmill build art --to phaser --atlas all --pack tight --trim",
                         "celmill build art --to header --layout gfx --mask --fit 32x32",
                         "celmill build art --to micropython --layout indexed --compress"},
            .run = run_build};
}

Command slice_command() {
    return {.name = "slice",
            .operands = "[ART...] -o OUT",
            .summary = "write one PNG for each frame",
            .own_options = {{"out", "OUT", "the folder to write"}, option_for(*find_setting("sprite"))},
            .topics = {Topic::reading, Topic::preparing, Topic::run},
            .main_flags = {"out", "cell", "scale"},
            .examples = {"celmill slice art/hero.png -o frames", "celmill slice out/coin.json -o frames --scale 4"},
            .run = run_slice};
}

}  // namespace celmill::tool

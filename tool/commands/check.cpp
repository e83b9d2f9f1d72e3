// `check` and `diff`.
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/file_system.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/commands/review.h"
#include "celmill/config/project_file.h"
#include "celmill/pipeline/safe_write.h"
#include "celmill/qa/diff/sprite_diff.h"
#include "celmill/qa/page.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

/// An unset variable in a script must not turn the baseline off unnoticed.
Path baseline_path(const Invocation& invocation, std::string_view option) {
    if (invocation.has(option) && invocation.value_of(option).empty())
        fail(Rule::bad_usage, fmt::format("--{} names no file", option), "name one, such as baseline.json");
    return invocation.value_of(option);
}

Exit run_check(const Invocation& invocation) {
    const ReportFormat format = invocation.has("format") ? parse_choice<ReportFormat>(invocation.value_of("format"))
                                : invocation.has("json") ? ReportFormat::json
                                                         : ReportFormat::text;
    const BaselinePaths baselines{baseline_path(invocation, "baseline"), baseline_path(invocation, "write-baseline")};
    if (!baselines.read.empty() && !baselines.write.empty())
        fail(Rule::bad_usage, "--baseline and --write-baseline cannot be used together", "give one of them");
    const Project project(invocation.request());
    const Settings& settings = project.settings();
    ProgressLine progress(settings.quiet);
    Workers workers(settings.jobs, progress.listener());
    const CheckReport checked = check_project(project, workers, baselines);
    progress.erase();
    if (format == ReportFormat::text) report(checked.findings, project);
    if (format != ReportFormat::text || !settings.quiet) print(to_text(checked, format));
    if (format == ReportFormat::text && !settings.quiet && !baselines.write.empty())
        print("wrote " + printable(baselines.write.generic_string()) + "\n");
    if (!has_failure(checked.findings, settings.strict)) return Exit::fine;
    if (!has_failure(checked.findings))
        print_error(
            "warnings fail under --strict; accept one with --allow RULE, or for one sprite with \"allow\" in "
            "celmill.json\n");
    return Exit::failed;
}

/// A side that holds a project file is read with it.
Request request_for_side(const Invocation& invocation, const Path& side) {
    const Path own_file = side / project_file_name;
    if (invocation.has("project") || !disk().is_file(own_file)) return invocation.request_for({side});
    Request request = invocation.request_for({});
    request.project_file = own_file;
    if (read_project_file(disk(), own_file).art.empty()) request.art = {side};
    return request;
}

Exit run_diff(const Invocation& invocation) {
    if (invocation.operands.size() != 2)
        fail(Rule::bad_usage, "diff takes two folders or files", "write 'celmill diff OLD NEW'");
    const std::string out = invocation.value_of("out");
    const std::string kind = extension_of(out);
    if (invocation.has("out") && kind != "html" && kind != "png" && kind != "md")
        fail_at(out, Rule::bad_usage, "a diff is written as an .html, a .png or an .md file",
                "or leave -o out to print it");
    const Project before(request_for_side(invocation, invocation.operands[0]));
    const Project after(request_for_side(invocation, invocation.operands[1]));
    const Settings& settings = after.settings();
    Workers workers(settings.jobs);
    const auto [diff, diagnostics, inputs] = compare_projects(before, after, workers);
    const Exit exit = report(diagnostics, settings);
    if (has_failure(diagnostics)) return exit;
    if (!out.empty()) {
        for (const Inputs& each : inputs) guard_single_file(each, out, "the diff");
        const Inputs& newer = inputs[1];
        std::vector<std::string> hidden = private_folders(before.file().path, before.art(), inputs[0]);
        append(hidden, private_folders(after.file().path, after.art(), newer));
        const auto write = [&](auto bytes) { return write_preview(disk(), out, std::move(bytes), newer); };
        filter_and_report(kind == "html" ? write(diff_page(diff, hidden, workers))
                                         : write(kind == "png" ? diff_picture(diff) : diff_markdown(diff)),
                          after);
    }
    if (invocation.has("json")) {
        print(to_text(diff_json(diff)));
    } else {
        print(diff_text(diff));
        if (diff.sprites.empty() && !settings.quiet) print(diff_totals(diff) + "\n");
    }
    if (!out.empty() && !settings.quiet) print_error("wrote " + printable(out) + "\n");
    return diff.sprites.empty() ? exit : Exit::failed;
}

}  // namespace

Command check_command() {
    return {.name = "check",
            .operands = "[ART...]",
            .summary = "find broken animations",
            .own_options = {{"format", "FORMAT", "the format of the report (default text)", names_of<ReportFormat>()},
                            {"json", "", "the same as --format json"},
                            {"baseline", "FILE", "report only the findings that are not in this file"},
                            {"write-baseline", "FILE", "accept all current findings, and list them in this file"}},
            .topics = {Topic::reading, Topic::preparing, Topic::animation, Topic::device, Topic::qa, Topic::narrowing,
                       Topic::run},
            .main_flags = {"strict", "allow", "format", "baseline", "write-baseline", "screen", "bus", "budget"},
            .examples = {"celmill check art --strict", "celmill check art --screen 128x64 --bus i2c:400k --budget 64K",
                         "celmill check art --format junit", "celmill check art --write-baseline baseline.json",
                         "celmill check art --strict --baseline baseline.json"},
            .run = run_check};
}

Command diff_command() {
    return {.name = "diff",
            .operands = "OLD NEW",
            .summary = "show what changed between two art folders or builds",
            .own_options = {{"out", "FILE", "also write an .html page, a .png or an .md summary"},
                            {"json", "", "print JSON"}},
            .topics = {Topic::reading, Topic::preparing, Topic::animation, Topic::narrowing, Topic::run},
            .main_flags = {"out", "json", "sprite"},
            .examples = {"celmill diff art out", "celmill diff out . -o changes.html"},
            .run = run_diff};
}

}  // namespace celmill::tool

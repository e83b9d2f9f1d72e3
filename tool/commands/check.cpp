#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/text.h"
#include "celmill/commands/review.h"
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
    if (format == ReportFormat::text) report(checked.findings, settings);
    if (format != ReportFormat::text || !settings.quiet) print(to_text(checked, format));
    if (format == ReportFormat::text && !settings.quiet && !baselines.write.empty())
        print("wrote " + printable(baselines.write.generic_string()) + "\n");
    if (!has_failure(checked.findings, settings.strict)) return Exit::fine;
    if (!has_failure(checked.findings))
        tell(
            "warnings fail under --strict; accept one with --allow RULE, or for one sprite with \"allow\" in "
            "celmill.json\n");
    return Exit::failed;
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
            .main_flags = {"strict", "allow", "format", "baseline", "write-baseline", "screen"},
            .examples = {"celmill check art --strict", "celmill check art --screen 128x64 --bus i2c:400k --budget 64K",
                         "celmill check art --format junit", "celmill check art --write-baseline baseline.json",
                         "celmill check art --strict --baseline baseline.json"},
            .run = run_check};
}

}  // namespace celmill::tool

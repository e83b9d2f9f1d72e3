#include "celmill/base/choice.h"
#include "celmill/project/review.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

Exit run_check(const Invocation& invocation) {
    const ReportFormat format = invocation.has("format") ? parse_choice<ReportFormat>(invocation.value_of("format"))
                                : invocation.has("json") ? ReportFormat::json
                                                         : ReportFormat::text;
    const Project project(invocation.request());
    const Settings& settings = project.settings();
    Workers workers(settings.jobs);
    const CheckReport checked = check_project(project, workers);
    if (format == ReportFormat::text) report(checked.findings, settings);
    if (format != ReportFormat::text || !settings.quiet) print(to_text(checked, format));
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
            .own_options = {{"format", "FORMAT", "of the report (default text)", names_of<ReportFormat>()},
                            {"json", "", "the same as --format json"}},
            .topics = {Topic::reading, Topic::animation, Topic::device, Topic::qa, Topic::narrowing, Topic::run},
            .examples = {"celmill check art --strict", "celmill check art --screen 128x64 --bus i2c:400k --budget 64K",
                         "celmill check art --format junit"},
            .run = run_check};
}

}  // namespace celmill::tool

#include "celmill/base/json.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/commands/comparison.h"
#include "celmill/config/project_file.h"
#include "celmill/pipeline/single_file.h"
#include "celmill/qa/diff/diff_report.h"
#include "celmill/qa/page/standalone.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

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
    const auto [diff, diagnostics, art] = compare_projects(before, after, workers);
    const Exit exit = report(diagnostics, settings);
    if (has_failure(diagnostics)) return exit;
    if (!out.empty()) {
        guard_single_file(art[0].inputs, out, "the diff");
        guard_single_file(art[1].inputs, out, "the diff");
        const Inputs& inputs = art[1].inputs;
        std::vector<std::string> hidden = private_folders(before.file().path, before.art(), art[0].inputs);
        append(hidden, private_folders(after.file().path, after.art(), inputs));
        Diagnostics notes =
            kind == "html"
                ? write_preview(disk(), out, diff_page(diff, hidden, workers), inputs)
                : write_preview(disk(), out, kind == "png" ? diff_picture(diff) : diff_markdown(diff), inputs);
        after.filter_diagnostics(notes);
        report(notes, settings);
    }
    if (invocation.has("json")) {
        print(to_text(diff_json(diff)));
    } else {
        print(diff_text(diff));
        if (diff.sprites.empty() && !settings.quiet) print(diff_totals(diff) + "\n");
    }
    if (!out.empty() && !settings.quiet) tell("wrote " + printable(out) + "\n");
    return diff.sprites.empty() ? exit : Exit::failed;
}

}  // namespace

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

#include "celmill/project/init.h"

#include "celmill/base/files.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

Exit run_init(const Invocation& invocation) {
    const std::string path =
        invocation.has("project") ? invocation.value_of("project") : std::string(project_file_name);
    if (disk().exists(path))
        fail_at(path, Rule::exists, "it is already there, and init would overwrite it",
                "move it away first, or name another with --project");
    Request request{.art = {invocation.operands.begin(), invocation.operands.end()},
                    .ignores_project_file = true,
                    .flags = invocation.flags};
    if (request.art.empty()) request.art = {disk().status("art").kind == FileKind::folder ? "art" : "."};
    if (invocation.has("out")) request.flags.push_back({find_setting("out"), {invocation.value_of("out")}});
    const Project project(std::move(request));
    Workers workers(project.settings().jobs);
    Diagnostics diagnostics;
    const Json file = initial_project_file(project, path, workers, diagnostics);
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.rule == Rule::cell_guess)
            diagnostic.hint = "that is now written in " + path + "; correct it there if it is wrong";
    }
    if (report(diagnostics, project.settings()) != Exit::fine) return Exit::failed;
    replace_file(disk(), path, to_text(file));
    if (!project.settings().quiet) print("wrote " + printable(path) + "; 'celmill build' now needs no arguments\n");
    return Exit::fine;
}

}  // namespace

Command init_command() {
    return {
        .name = "init",
        .operands = "[ART...]",
        .summary = "write celmill.json from what celmill sees, and the flags given",
        .own_options = {{"out", "OUT", "the folder that builds will write"}},
        .topics = {Topic::output, Topic::reading, Topic::animation, Topic::atlas, Topic::device, Topic::qa, Topic::run},
        .examples = {"celmill init art --to header --mask"},
        .run = run_init};
}

}  // namespace celmill::tool

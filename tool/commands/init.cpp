#include "celmill/commands/init.h"

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

Project project_for_new_file(const Invocation& invocation) {
    Request request{.art = {invocation.operands.begin(), invocation.operands.end()},
                    .ignores_project_file = true,
                    .flags = invocation.flags};
    if (request.art.empty()) request.art = {usual_art(disk())};
    if (invocation.has("out")) request.flags.push_back({find_setting("out"), {invocation.value_of("out")}});
    return Project(std::move(request));
}

/// All of the file's art, read with nothing but the file's own settings.
Project project_to_update(const Invocation& invocation, const std::string& path) {
    const auto refuse = [&](std::string_view flag) {
        fail(Rule::bad_usage, fmt::format("--update only adds art, and does not take --{}", flag),
             fmt::format("write \"{}\" in {} instead", flag, path));
    };
    if (invocation.has("out")) refuse("out");
    for (const Assignment& flag : invocation.flags) {
        if (flag.setting->topic != Topic::run) refuse(flag.setting->name);
    }
    Request request = invocation.request();
    request.project_file = path;
    Project named(request);
    if (request.art.empty() || named.file().art.empty()) return named;
    if (named.art() != named.file().art) {
        fail_at(path, Rule::bad_usage, "its \"art\" does not hold " + join(invocation.operands, " and "),
                "add the folder to \"art\", then run 'celmill init --update'");
    }
    request.art.clear();
    return Project(std::move(request));
}

std::string outcome_of(const ProjectFileDraft& draft, const std::string& path, bool is_update) {
    std::string text = !is_update ? fmt::format("wrote {}; 'celmill build' now needs no arguments\n", path)
                       : draft.added_sections == 0
                           ? fmt::format("{} already describes all the art\n", path)
                           : fmt::format("added {} to {}\n", plural(draft.added_sections, "section"), path);
    if (draft.unconfirmed > 0) {
        text += fmt::format("{} marked \"unconfirmed\": settle each with 'celmill edit', or in the file\n",
                            draft.unconfirmed == 1 ? "1 guess is" : fmt::format("{} guesses are", draft.unconfirmed));
    }
    return text;
}

Exit run_init(const Invocation& invocation) {
    const std::string path =
        invocation.has("project") ? invocation.value_of("project") : std::string(project_file_name);
    const bool is_update = disk().exists(path);
    if (is_update && !invocation.has("update")) {
        fail_at(path, Rule::exists, "it is already there, and init would overwrite it",
                "add new art to it with --update, move it away, or name another with --project");
    }
    const Project project = is_update ? project_to_update(invocation, path) : project_for_new_file(invocation);
    Workers workers(project.settings().jobs);
    Diagnostics diagnostics;
    const ProjectFileDraft draft = is_update ? updated_project_file(project, workers, diagnostics)
                                             : initial_project_file(project, path, workers, diagnostics);
    // A guess that is written down is a note from then on, so a strict project can take in new art.
    const bool is_written = !has_failure(diagnostics) && draft.unconfirmed > 0;
    for (Diagnostic& diagnostic : diagnostics) {
        if (!is_written || diagnostic.rule != Rule::cell_guess || diagnostic.severity == Severity::note) continue;
        diagnostic.hint = "that is now written in " + path + "; correct it there, or delete its \"unconfirmed\"";
        if (is_update) diagnostic.severity = Severity::note;
    }
    if (report(diagnostics, project, is_written) != Exit::fine) return Exit::failed;
    if (!is_update || draft.added_sections > 0) save_file(disk(), path, draft.bytes);
    if (!project.settings().quiet) print(outcome_of(draft, printable(path), is_update));
    return Exit::fine;
}

}  // namespace

Command init_command() {
    return {.name = "init",
            .operands = "[ART...]",
            .summary = "write celmill.json from what celmill sees, and the flags given",
            .own_options = {{"out", "OUT", "the folder that builds will write"},
                            {"update", "", "add new art to an existing celmill.json, and change nothing else in it"}},
            .topics = {Topic::output, Topic::reading, Topic::preparing, Topic::animation, Topic::atlas, Topic::device,
                       Topic::qa, Topic::run},
            .main_flags = {"to", "out", "update"},
            .examples = {"celmill init art --to header --mask", "celmill init --update"},
            .run = run_init};
}

}  // namespace celmill::tool

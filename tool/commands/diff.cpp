#include "celmill/qa/diff.h"

#include "celmill/base/text.h"
#include "celmill/project/art.h"
#include "celmill/project/project_file.h"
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
    std::array<std::vector<Fingerprint>, 2> sides;
    Diagnostics diagnostics;
    Settings settings;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const Project project(request_for_side(invocation, invocation.operands[side]));
        settings = project.settings();
        Workers workers(settings.jobs);
        PlannedArt art = plan_art(project, workers);
        sides[side] = map_sprites(project, art, workers, [&](Sprite& sprite, const Settings& /*own*/) {
            return Fingerprint(sprite, workers);
        });
        append(diagnostics, std::move(art.diagnostics));
    }
    // What only one side has is a difference, not a fault.
    if (!sides[0].empty() || !sides[1].empty())
        std::erase_if(diagnostics, [](const Diagnostic& each) { return each.rule == Rule::no_match; });
    const Exit exit = report(diagnostics, settings);
    if (has_failure(diagnostics)) return exit;
    const std::vector<std::string> lines = differences(sides[0], sides[1]);
    for (const std::string& line : lines) print(printable(line) + "\n");
    if (lines.empty() && !settings.quiet) print("no difference in " + plural(count_of(sides[0]), "sprite") + "\n");
    return lines.empty() ? exit : Exit::failed;
}

}  // namespace

Command diff_command() {
    return {.name = "diff",
            .operands = "OLD NEW",
            .summary = "show what changed between two art folders or builds",
            .topics = {Topic::reading, Topic::animation, Topic::narrowing, Topic::run},
            .examples = {"celmill diff art out"},
            .run = run_diff};
}

}  // namespace celmill::tool

#include "celmill/base/choice.h"
#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/commands/template_contexts.h"
#include "celmill/config/project_file.h"
#include "celmill/export/templates/template_format.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/help/help.h"

namespace celmill::tool {
namespace {

Exit print_contexts(const Invocation& invocation) {
    const Project project(invocation.request_for({invocation.operands.begin() + 1, invocation.operands.end()}));
    Diagnostics diagnostics;
    print(template_contexts(project, diagnostics));
    return report(diagnostics, project.settings());
}

Exit run_print(const Invocation& invocation) {
    constexpr std::array<std::string (*)(), 6> writers{bash_completion,
                                                       zsh_completion,
                                                       fish_completion,
                                                       man_page,
                                                       [] { return to_text(project_schema()); },
                                                       [] { return std::string(embedded::template_schema_json); }};
    const std::vector<std::string> choices{"bash",           "zsh",     "fish",    "man", "schema",
                                           "context-schema", "context", "template"};
    const std::vector<std::string>& words = invocation.operands;
    if (words.empty()) fail(Rule::bad_usage, "print takes one word", "see 'celmill print --help'");
    const std::size_t choice = find_choice(words[0], choices);
    if (choices[choice] == "context") return print_contexts(invocation);
    if (choices[choice] == "template") {
        if (words.size() != 2) fail(Rule::bad_usage, "print template takes one name", "love, css, sparrow or c-rects");
        print(built_in_template(words[1]));
        return Exit::fine;
    }
    if (words.size() != 1) fail(Rule::bad_usage, "print takes one word", "see 'celmill print --help'");
    print(writers[choice]());
    return Exit::fine;
}

}  // namespace

Command print_command() {
    return {
        .name = "print",
        .operands = "bash|zsh|fish|man|schema|template NAME|context [ART...]|context-schema",
        .summary = "print completions, the man page, a schema, a built-in template, or what templates see",
        .topics = {Topic::reading, Topic::preparing, Topic::narrowing, Topic::run},
        .examples = {"celmill print schema", "celmill print template love", "celmill print context art --sprite coin"},
        .run = run_print};
}

}  // namespace celmill::tool

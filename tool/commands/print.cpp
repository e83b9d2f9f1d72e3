#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/project/project_file.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/help/help.h"

namespace celmill::tool {
namespace {

Exit run_print(const Invocation& invocation) {
    constexpr std::array<std::string (*)(), 5> writers{bash_completion, zsh_completion, fish_completion, man_page,
                                                       [] { return to_text(project_schema()); }};
    if (invocation.operands.size() != 1) fail(Rule::bad_usage, "print takes one word", "see 'celmill print --help'");
    print(writers[find_choice(invocation.operands[0], {"bash", "zsh", "fish", "man", "schema"})]());
    return Exit::fine;
}

}  // namespace

Command print_command() {
    return {.name = "print",
            .operands = "bash|zsh|fish|man|schema",
            .summary = "print a shell's completions, the man page, or the schema of celmill.json",
            .examples = {"celmill print schema"},
            .run = run_print};
}

}  // namespace celmill::tool

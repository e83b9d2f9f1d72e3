#include <fmt/format.h>

#include "celmill/base/text.h"
#include "tool/help/help.h"

namespace celmill::tool {
namespace {

/// For the inside of single quotes.
std::string shell_text(std::string_view text) {
    return replace_all(text, "'", "'\\''");
}

}  // namespace

std::string bash_completion() {
    std::string names;
    std::string values;
    std::string flags;
    for (const Command& command : commands()) {
        names += fmt::format("{} ", command.name);
        std::string own = "--help";
        for (const Option& option : command.options()) {
            own += fmt::format(" --{}", option.name);
            if (!option.choices.empty())
                values += fmt::format("        {}:--{}) words='{}' ;;\n", command.name, option.name,
                                      join(option.choices, " "));
        }
        flags += fmt::format("        {}:*) [[ $word == -* ]] && words='{}' ;;\n", command.name, own);
    }
    return fmt::format(R"sh(_celmill() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=''
    case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}{}    esac
    ((COMP_CWORD == 1)) && words='{}'
    local last=${{word##*,}}
    COMPREPLY=($(compgen -P "${{word%"$last"}}" -W "$words" -- "$last"))
}}
complete -o default -F _celmill celmill
)sh",
                       values, flags, trim(names));
}

std::string zsh_completion() {
    std::string names;
    std::string cases;
    for (const Command& command : commands()) {
        names += fmt::format(" '{}:{}'", command.name, shell_text(command.summary));
        cases += fmt::format("    {}) _arguments '*:file:_files'", command.name);
        for (const Option& option : command.options()) {
            const std::string value = option.value.empty()     ? ""
                                      : option.choices.empty() ? ":value:_files"
                                                               : ":value:(" + join(option.choices, " ") + ")";
            cases += fmt::format(" \\\n        '*--{}[{}]{}'", option.name, shell_text(option.help), value);
        }
        cases += " ;;\n";
    }
    return fmt::format(R"sh(#compdef celmill
if ((CURRENT == 2)); then
    local -a names=({})
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                       trim(names), cases);
}

std::string fish_completion() {
    std::string text;
    for (const Command& command : commands()) {
        text += fmt::format("complete -c celmill -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
                            shell_text(command.summary));
        for (const Option& option : command.options()) {
            const std::string value = option.value.empty()     ? ""
                                      : option.choices.empty() ? " -r"
                                                               : " -x -a '" + join(option.choices, " ") + "'";
            text += fmt::format("complete -c celmill -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                                command.name, option.name, value, shell_text(option.help));
        }
    }
    return text;
}

}  // namespace celmill::tool

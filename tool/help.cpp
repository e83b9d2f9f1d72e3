// The help, the man page and the completions, which are all made from the table of commands; and `print`.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/embedded.h"
#include "celmill/base/json.h"
#include "celmill/base/text.h"
#include "celmill/commands/inspect.h"
#include "celmill/config/project_file.h"
#include "celmill/export/templates/template.h"
#include "tool/command.h"
#include "tool/console.h"

namespace celmill::tool {
namespace {

constexpr std::string_view tagline = "turns folders of sprite art into atlases, firmware headers and checked timelines";
constexpr std::string_view about_art =
    "ART is a folder, a file or an atlas. Leave it out to use the art of celmill.json.";
constexpr std::string_view about_exit = "0 fine, 1 bad art or a failed check, 2 bad usage";
constexpr std::string_view first_steps = R"(An atlas for a game:
  celmill build art -o out --to atlas --atlas all --pack tight

Sprites for a small screen:
  celmill preview art --oled
  celmill build art -o out --to header --mask --fit 128x64

How the art plays, and what is wrong with it:
  celmill timeline art
  celmill check art --strict
)";

/// "-o, --out OUT".
std::string spelling_of(const Option& option) {
    return fmt::format("{}{}--{}{}{}", option.short_form(), option.short_form().empty() ? "" : ", ", option.name,
                       option.value.empty() ? "" : " ", option.value);
}

/// The option's help, and then its choices.
std::string description_of(const Option& option) {
    return std::string(option.help) + (option.choices.empty() ? "" : ": " + join(option.choices, ", "));
}

std::string option_lines(const Option& option) {
    constexpr std::size_t indent = 24;
    constexpr std::size_t width = 100;
    std::string text;
    std::string line = fmt::format("  {:<{}}", spelling_of(option), indent - 3);
    const std::string description = description_of(option);
    for (const std::string_view word : words(description)) {
        if (line.size() + word.size() >= width) text += std::exchange(line, std::string(indent - 1, ' ')) + "\n";
        line.append(" ").append(word);
    }
    return text + line + "\n";
}

/// None for a flag that is not a setting.
std::optional<Topic> topic_of(const Option& option) {
    return option.setting != nullptr ? std::optional(option.setting->topic) : std::nullopt;
}

std::string_view heading_of(const Option& option) {
    const std::optional<Topic> topic = topic_of(option);
    return topic ? name_of(*topic) : "General";
}

std::string_view main_heading_of(const Option& option) {
    if (topic_of(option) == Topic::atlas) return "Main flags for an atlas";
    return topic_of(option) == Topic::device ? "Main flags for a device" : "Main flags";
}

std::string roff(std::string_view text) {
    return "\\&" + replace_all(replace_all(text, "-", "\\-"), "'", "\\(aq");
}

std::string item(std::string_view term, std::string_view description) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(description));
}

std::string man_page() {
    std::string page = fmt::format(
        ".TH CELMILL 1 \"\" \"celmill {}\"\n.nh\n.ad l\n.SH NAME\ncelmill \\- {}\n.SH SYNOPSIS\n.B celmill\nCOMMAND "
        "[ART...] [FLAGS]\n.PP\n{}\n.SH COMMANDS\n",
        embedded::version, tagline, about_art);
    for (const Command& command : commands()) {
        page += fmt::format(".SS {} {}\n{}\n", command.name, roff(command.operands), roff(command.summary));
        for (const Option& option : command.own_options) page += item(spelling_of(option), description_of(option));
        page += ".PP\n.RS\n.nf\n";
        for (const std::string_view example : command.examples) page += roff(example) + "\n";
        page += ".fi\n.RE\n";
    }
    page += ".SH SETTINGS\nEach is a flag, and a key of the same name in celmill.json.\n" +
            item("--project FILE", "reads another project file");
    std::string_view heading;
    for (const Setting& setting : settings_table()) {
        if (std::exchange(heading, name_of(setting.topic)) != name_of(setting.topic))
            page += fmt::format(".SS {}\n", heading);
        page += item(spelling_of(option_for(setting)), description_of(option_for(setting)));
    }
    page += ".SH FORMATS\n";
    for (const Format& format : formats()) page += item(format.name, format.summary);
    return page +
           fmt::format(
               ".SH EXIT STATUS\n{}\n.SH ENVIRONMENT\n{}.SH SEE ALSO\nThe manual, installed in share/doc/celmill.\n",
               about_exit, item("NO_COLOR", "turns colour off"));
}

/// For the inside of single quotes.
std::string shell_text(std::string_view text) {
    return replace_all(text, "'", "'\\''");
}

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

Exit print_contexts(const Invocation& invocation) {
    const Project project(invocation.request_for({invocation.operands.begin() + 1, invocation.operands.end()}));
    Diagnostics diagnostics;
    print(template_contexts(project, diagnostics));
    return filter_and_report(std::move(diagnostics), project);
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

std::string overview() {
    std::vector<TableRow> rows;
    for (const Command& command : commands()) rows.push_back({std::string(command.name), std::string(command.summary)});
    return fmt::format(
        "celmill {}.\n\nUsage: celmill COMMAND [ART...] [FLAGS]\n{}\n\n{}\nCommands:\n{}\nExit status: {}.\n"
        "'celmill COMMAND --help' lists its flags, the main ones first.\n",
        tagline, about_art, first_steps, to_table(std::move(rows), "<<"), about_exit);
}

std::string help_for(const Command& command) {
    std::string text = fmt::format("celmill {}: {}\n\nUsage: celmill {} {} [FLAGS]\n", command.name, command.summary,
                                   command.name, command.operands);
    if (command.operands.starts_with("[ART")) text += fmt::format("{}\n", about_art);
    text += "\nExamples:\n";
    for (const std::string_view example : command.examples) text += fmt::format("  {}\n", example);
    std::vector<Option> options = command.options();
    std::string_view last_heading;
    const auto add = [&](std::string_view heading, const Option& option) {
        if (std::exchange(last_heading, heading) != heading) text += fmt::format("\n{}:\n", heading);
        text += option_lines(option);
    };
    for (const std::string_view name : command.main_flags) {
        const auto option = std::ranges::find(options, name, &Option::name);
        if (option == options.end()) continue;
        add(main_heading_of(*option), *option);
        options.erase(option);
    }
    std::ranges::stable_sort(options, {}, topic_of);
    for (const Option& option : options) add(heading_of(option), option);
    return text;
}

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

#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/config/project.h"

namespace celmill::tool {

enum class Exit : std::uint8_t { fine, failed, bad_usage };

/// A parsed command line.
struct Invocation {
    std::vector<std::string> operands;
    std::map<std::string_view, std::string> options;  ///< the command's own, by name
    std::vector<Assignment> flags;

    bool has(std::string_view option) const { return options.contains(option); }
    std::string value_of(std::string_view option) const { return has(option) ? options.at(option) : ""; }

    /// For the operands, or for other `art`.
    Request request() const { return request_for({operands.begin(), operands.end()}); }
    Request request_for(std::vector<Path> art) const {
        return {.art = std::move(art), .project_file = value_of("project"), .flags = flags};
    }
};

/// A flag, as the parser, the help, the manual and the completions see it.
struct Option {
    std::string_view name;
    std::string_view value;  ///< empty if it takes none
    std::string_view help;
    std::vector<std::string> choices;
    const Setting* setting = nullptr;

    /// "-o" for the output, and nothing for the rest.
    std::string_view short_form() const { return name == "out" ? "-o" : ""; }
};

struct Command {
    std::string_view name;
    std::string_view operands;
    std::string_view summary;
    std::vector<Option> own_options;
    std::vector<Topic> topics;                 ///< of the settings that its help lists
    std::vector<std::string_view> main_flags;  ///< the few that most people need, which lead its help
    std::vector<std::string_view> examples;
    Exit (*run)(const Invocation&) = nullptr;

    /// Its own options, and those of its topics.
    std::vector<Option> options() const;
};

/// Every command, in the order of the help.
std::vector<Command> commands();

Command build_command();
Command slice_command();
Command inspect_command();
Command timeline_command();
Command check_command();
Command preview_command();
Command scene_command();
Command diff_command();
Command init_command();
Command edit_command();
Command print_command();

Option option_for(const Setting& setting);

/// `arguments` are those after the command's name. Throws an `Error` if the command does not take them.
Invocation parse_arguments(const Command& command, std::span<const std::string> arguments);

/// What `celmill --help` and `celmill COMMAND --help` print.
std::string overview();
std::string help_for(const Command& command);

}  // namespace celmill::tool

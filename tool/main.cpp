#include <algorithm>
#include <new>

#include <fmt/format.h>

#include "celmill/base/embedded.h"
#include "celmill/base/text.h"
#include "tool/command.h"
#include "tool/console.h"
#include "tool/process.h"

namespace celmill::tool {
namespace {

bool asks_for_help(std::string_view argument) {
    return argument == "--help" || argument == "-h";
}

Exit dispatch(std::span<const std::string> arguments) {
    if (arguments.empty()) {
        print_error(overview());
        return Exit::bad_usage;
    }
    const bool help_first = arguments[0] == "help" || asks_for_help(arguments[0]);
    if (arguments[0] == "--version" || (help_first && arguments.size() == 1)) {
        print(help_first ? overview() : fmt::format("celmill {}\n", embedded::version));
        return Exit::fine;
    }
    const std::string& name = arguments[help_first ? 1 : 0];
    std::vector<std::string> names;
    for (const Command& command : commands()) {
        names.emplace_back(command.name);
        if (command.name != name) continue;
        if (!help_first && std::ranges::none_of(arguments, asks_for_help))
            return command.run(parse_arguments(command, arguments.subspan(1)));
        print(help_for(command));
        return Exit::fine;
    }
    fail(Rule::bad_usage, fmt::format("there is no command '{}'", name), suggestion(name, names));
}

Exit run(std::span<const std::string> arguments) {
    try {
        return dispatch(arguments);
    } catch (const SettingsError& error) {
        report(error.faults());
        return Exit::bad_usage;
    } catch (const Error& error) {
        report({error.diagnostic()});
        return is_usage_fault(error.diagnostic().rule) ? Exit::bad_usage : Exit::failed;
    } catch (const std::bad_alloc&) {
        return report({out_of_memory()});
    }
}

}  // namespace

std::vector<Command> commands() {
    return {build_command(), slice_command(), inspect_command(), timeline_command(), check_command(), preview_command(),
            scene_command(), diff_command(),  init_command(),    edit_command(),     print_command()};
}

Option option_for(const Setting& setting) {
    return {setting.name, setting.value, setting.help,
            setting.choices != nullptr ? setting.choices() : std::vector<std::string>(), &setting};
}

std::vector<Option> Command::options() const {
    std::vector<Option> all = own_options;
    if (!topics.empty()) all.push_back({"project", "FILE", "the project file (default celmill.json)"});
    for (const Setting& setting : settings_table()) {
        if (std::ranges::count(topics, setting.topic) > 0) all.push_back(option_for(setting));
    }
    return all;
}

}  // namespace celmill::tool

int main(int argc, char** argv) {
    celmill::prepare_process();
    const std::vector<std::string> arguments = celmill::tool::program_arguments(argc, argv);
    return static_cast<int>(celmill::tool::run(arguments));
}

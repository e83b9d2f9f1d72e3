#include "tool/command.h"

#include <algorithm>

namespace celmill::tool {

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

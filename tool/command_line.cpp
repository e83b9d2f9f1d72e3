// The only file that sees CLI11.
#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/base/text.h"
#include "tool/command.h"

namespace celmill::tool {
namespace {

/// The settings that shape sprites are taken by every command, so that one set of flags serves a whole pipeline.
std::vector<Option> accepted_options(const Command& command) {
    std::vector<Option> options = command.options();
    for (const Setting& setting : command.topics.empty() ? std::span<const Setting>() : settings_table()) {
        const bool shapes_sprites = setting.topic == Topic::output || setting.topic == Topic::atlas ||
                                    setting.topic == Topic::device || setting.topic == Topic::animation;
        if (shapes_sprites && std::ranges::count(options, setting.name, &Option::name) == 0)
            options.push_back(option_for(setting));
    }
    return options;
}

[[noreturn]] void fail_unknown_flag(const Command& command, std::span<const Option> options,
                                    std::string_view argument) {
    const std::string_view name = trim(split(argument, '=')[0], "-");
    std::vector<std::string> takers;
    for (const Command& other : commands()) {
        if (std::ranges::count(other.options(), name, &Option::name) > 0 && other.name != command.name)
            takers.emplace_back(other.name);
    }
    std::vector<std::string> flags;
    for (const Option& option : options) flags.push_back("--" + std::string(option.name));
    const std::optional<std::string> close = closest_word("--" + std::string(name), flags);
    fail(Rule::bad_usage, fmt::format("{} does not take {}", command.name, argument),
         !takers.empty() ? "it is for " + join(takers, ", ")
         : close         ? fmt::format("did you mean {}?", *close)
                         : fmt::format("see 'celmill {} --help'", command.name));
}

/// Of a flag that takes one value, the last counts, so that a user can override a Makefile's flags.
Assignment assignment_of(const Setting& setting, const std::vector<std::string>& values) {
    if (setting.is_list()) return {&setting, values};
    if (setting.check_repeats != nullptr) setting.check_repeats(values);
    return {&setting, {values.back()}};
}

}  // namespace

Invocation parse_arguments(const Command& command, std::span<const std::string> arguments) {
    const std::vector<Option> options = accepted_options(command);
    Invocation invocation;
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    std::vector<CLI::Option*> parsers;
    for (const Option& option : options) {
        const std::string names =
            fmt::format("{}{}--{}", option.short_form(), option.short_form().empty() ? "" : ",", option.name);
        parsers.push_back((option.value.empty() ? app.add_flag(names) : app.add_option(names))
                              ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll));
    }
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Error& error) {
        fail(Rule::bad_usage, error.what(), fmt::format("see 'celmill {} --help'", command.name));
    }
    // Operands are not CLI11's positionals, as it would take "[Free] Hero [v2]" for a list.
    bool flags_ended = false;
    for (const std::string& extra : app.remaining()) {
        const bool is_flag = !flags_ended && extra.size() > 1 && extra[0] == '-' && !is_digit(extra[1]);
        if (is_flag && extra != "--") fail_unknown_flag(command, options, extra);
        flags_ended = flags_ended || is_flag;
        if (!is_flag) append(invocation.operands, expand_wildcards(disk(), extra));
    }
    for (std::size_t i = 0; i < options.size(); ++i) {
        const std::vector<std::string>& values = parsers[i]->results();
        if (values.empty()) continue;
        if (options[i].setting != nullptr) {
            invocation.flags.push_back(assignment_of(*options[i].setting, values));
        } else {
            invocation.options[options[i].name] = options[i].value.ends_with("...") ? join(values, ",") : values.back();
        }
    }
    return invocation;
}

}  // namespace celmill::tool

#include "tool/help/help.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/table.h"

namespace celmill::tool {
namespace {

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

}  // namespace

std::string spelling_of(const Option& option) {
    return fmt::format("{}{}--{}{}{}", option.short_form(), option.short_form().empty() ? "" : ", ", option.name,
                       option.value.empty() ? "" : " ", option.value);
}

std::string description_of(const Option& option) {
    return std::string(option.help) + (option.choices.empty() ? "" : ": " + join(option.choices, ", "));
}

std::string overview() {
    std::vector<TableRow> rows;
    for (const Command& command : commands()) rows.push_back({std::string(command.name), std::string(command.summary)});
    return fmt::format(
        "celmill {}.\n\nUsage: celmill COMMAND [ART...] [FLAGS]\n\n{}\n{}\nExit status: {}.\n\n"
        "Examples:\n  celmill build art -o out --to atlas,header\n  celmill timeline art\n  celmill check art "
        "--strict\n\n"
        "'celmill COMMAND --help' lists its flags, the main ones first.\n",
        tagline, to_table(std::move(rows), "<<"), about_art, about_exit);
}

std::string help_for(const Command& command) {
    std::string text = fmt::format("celmill {}: {}\n\nUsage: celmill {} {} [FLAGS]\n", command.name, command.summary,
                                   command.name, command.operands);
    if (command.operands.starts_with("[ART")) text += fmt::format("{}\n", about_art);
    text += "\nExamples:\n";
    for (const std::string_view example : command.examples) text += fmt::format("  {}\n", example);
    std::vector<Option> options = command.options();
    if (!command.main_flags.empty()) text += "\nMain flags:\n";
    for (const std::string_view name : command.main_flags) {
        const auto option = std::ranges::find(options, name, &Option::name);
        if (option == options.end()) continue;
        text += option_lines(*option);
        options.erase(option);
    }
    std::ranges::stable_sort(options, {}, topic_of);
    std::string_view heading;
    for (const Option& option : options) {
        const std::optional<Topic> topic = topic_of(option);
        const std::string_view own = topic ? name_of(*topic) : "General";
        if (std::exchange(heading, own) != own) text += fmt::format("\n{}:\n", own);
        text += option_lines(option);
    }
    return text;
}

}  // namespace celmill::tool

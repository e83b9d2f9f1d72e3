#pragma once

#include <string>

#include "tool/command.h"

namespace celmill::tool {

/// Texts that are made from the table of commands, so that none can drift from it.

inline constexpr std::string_view tagline =
    "turns folders of sprite art into atlases, firmware headers and checked timelines";
inline constexpr std::string_view about_art =
    "ART is a folder, a file or an atlas. Leave it out to use the art of celmill.json.";
inline constexpr std::string_view about_exit = "0 fine, 1 bad art or a failed check, 2 bad usage";

std::string overview();
std::string help_for(const Command& command);
std::string man_page();

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

/// "-o, --out OUT".
std::string spelling_of(const Option& option);

/// Its help, and then its choices.
std::string description_of(const Option& option);

}  // namespace celmill::tool

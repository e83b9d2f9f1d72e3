#pragma once

#include <span>
#include <string>

#include "tool/command.h"

namespace celmill::tool {

/// `arguments` are those after the command's name. Throws an `Error` if the command does not take them.
Invocation parse_arguments(const Command& command, std::span<const std::string> arguments);

}  // namespace celmill::tool

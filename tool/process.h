#pragma once

#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "celmill/base/system.h"

/// Text into and out of the program, as UTF-8 with "\n" line ends on every system.
namespace celmill::tool {

/// Without the program's name.
std::vector<std::string> program_arguments(int argc, char** argv);

std::error_code write_to(Stream stream, std::string_view text);

}  // namespace celmill::tool

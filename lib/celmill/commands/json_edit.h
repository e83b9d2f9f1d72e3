#pragma once

#include <string>
#include <string_view>

#include "celmill/base/json_fwd.h"

namespace celmill {

/// Edits a JSON file as little as makes it say `wanted`, which is an object. Members that stay keep their text, and so
/// does every comment outside a value that goes. New text follows the file's line ends and indentation. An edited
/// file is UTF-8. Throws an `Error` unless `file` holds a JSON object.
std::string with_content(std::string_view file, const Json& wanted);

}  // namespace celmill

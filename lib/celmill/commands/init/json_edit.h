#pragma once

#include <span>
#include <string>
#include <string_view>

#include "celmill/base/bytes.h"
#include "celmill/base/json_fwd.h"

namespace celmill {

/// A member as a person would write it on one line: `"hero": {"cell": "8x8", "margin": 1}`.
std::string member_line(std::string_view key, const Json& value);

/// The bytes of a JSON file with `members` added at the end of the object called `key`, which is made if the top level
/// lacks it. Every byte of `file` stays, and the new text takes its encoding, line ends and indentation.
/// `file` must be an object that `parse_json` takes, once it is decoded.
Bytes with_members_added(std::string_view file, std::string_view key, std::span<const std::string> members);

/// The bytes of the same kind of file, changed as little as makes it say `wanted`, which is an object. Members that
/// stay keep their bytes, and so does every comment outside a value that goes.
Bytes with_content(std::string_view file, const Json& wanted);

}  // namespace celmill

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/json_fwd.h"

namespace celmill {

/// For a list whose values do not tell which items it has lost: the old index of each that is left.
using KeptItems = std::map<const Json*, std::vector<int>>;

/// Edits a JSON file as little as makes it say `wanted`, which is an object. Members and list items that stay keep
/// their text and their comments, wherever they move. A comment goes only with its item, out of a list that stays. New
/// text follows the file's line ends and indentation. An edited file is UTF-8. Throws an `Error` unless `file` holds a
/// JSON object. `kept` points into `wanted`.
std::string with_content(std::string_view file, const Json& wanted, const KeptItems& kept = {});

/// The file with `text` in it, comments and all, under its own line ends and byte order mark. Both hold a JSON object,
/// and `text` is as `decode_text` gives it.
std::string with_text(std::string_view file, const std::string& text);

}  // namespace celmill

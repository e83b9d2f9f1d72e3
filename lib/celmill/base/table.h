#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace celmill {

using TableRow = std::vector<std::string>;

/// The rows in aligned columns, each line after `indent`. `alignment` has `<` or `>` for each column.
/// Control characters are spelt out.
std::string to_table(std::vector<TableRow> rows, std::string_view alignment, std::string_view indent = "  ");

/// `text`, `count` times.
std::string repeated(std::string_view text, int count);

}  // namespace celmill

#include "celmill/base/table.h"

#include <algorithm>

#include "celmill/base/text.h"

namespace celmill {

std::string to_table(std::vector<TableRow> rows, std::string_view alignment, std::string_view indent) {
    std::vector<int> widths(alignment.size());
    for (TableRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = printable(row[i]);
            widths[i] = std::max(widths[i], display_width(row[i]));
        }
    }
    std::string text;
    for (const TableRow& row : rows) {
        text += indent;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding = repeated(" ", widths[i] - display_width(row[i]));
            text += (alignment[i] == '>' ? padding + row[i] : row[i] + padding) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string repeated(std::string_view text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
}

}  // namespace celmill

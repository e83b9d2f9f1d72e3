#include "celmill/detect/axis_grid.h"

#include <algorithm>

#include "celmill/detect/signals.h"

namespace celmill::detect {
namespace {

/// Whether the lines from `begin` to `end` are gutter: each of one colour, or a copy of the cell's edge beside it.
bool is_gutter(const Lines& lines, int begin, int end) {
    while (begin < end && begin > 0 && lines.unlike[begin] == 0) ++begin;
    while (begin < end && end < lines.length() && lines.unlike[end] == 0) --end;
    return std::all_of(lines.busy.begin() + begin, lines.busy.begin() + end, [](int busy) { return busy == 0; });
}

}  // namespace

std::optional<AxisGrid> axis_grid(const Lines& lines, int cell, int margin, int spacing) {
    const int length = lines.length();
    if (cell < 1 || margin + cell > length) return std::nullopt;
    AxisGrid grid{cell, margin, spacing};
    grid.count = std::max(1, divide_up(lines.end - 2 * margin + spacing, grid.pitch()));
    const auto end = [&] { return grid.start(grid.count) - spacing; };
    if (end() < lines.end && !is_gutter(lines, end(), lines.end)) ++grid.count;
    if (end() > length) return std::nullopt;
    for (int i = 1; spacing > 0 && i < grid.count; ++i) {
        if (!is_gutter(lines, grid.start(i) - spacing, grid.start(i))) return std::nullopt;
    }
    if (!is_gutter(lines, 0, margin)) return std::nullopt;
    // After the last cell there may be the margin, the spacing or nothing.
    const int rest = (length - margin - cell) % grid.pitch();
    grid.is_exact = rest == 0 || rest == margin || rest == spacing;
    return grid;
}

std::vector<AxisGrid> exact_axis_grids(const Lines& lines, int margin, int spacing) {
    const int room = lines.length() - 2 * margin + spacing;
    std::vector<AxisGrid> grids;
    for (int count = 1; count == 1 || room >= count * (least_cell + spacing); ++count) {
        if (room % count != 0) continue;
        if (const auto grid = axis_grid(lines, room / count - spacing, margin, spacing)) grids.push_back(*grid);
    }
    return grids;
}

std::array<double, 2> gap_contact(const Lines& lines, const AxisGrid& grid) {
    int before = 0;
    int after = 0;
    const auto is_met = [&](int line, int in_gap) {
        return line == 0 || line == lines.length() ? lines.drawn[std::max(0, line - 1)] > 0
                                                   : lines.unlike[line] > 0 || lines.drawn[in_gap] > 0;
    };
    for (int i = 0; i < grid.count; ++i) {
        before += is_met(grid.start(i), grid.start(i) - 1);
        after += is_met(grid.start(i) + grid.cell, grid.start(i) + grid.cell);
    }
    return {ratio(before, grid.count), ratio(after, grid.count)};
}

}  // namespace celmill::detect

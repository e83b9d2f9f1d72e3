#include "celmill/detect/proposals.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace celmill::detect {
namespace {

constexpr int longest_loose_cell = 400;
constexpr int widest_gap = 16;

using PromisingGrids = std::vector<std::pair<double, AxisGrid>>;

std::vector<AxisGrid> most_promising(PromisingGrids grids, std::size_t most) {
    const auto last = grids.begin() + static_cast<std::ptrdiff_t>(std::min(most, grids.size()));
    std::partial_sort(grids.begin(), last, grids.end(), std::greater());
    std::vector<AxisGrid> best;
    for (auto each = grids.begin(); each != last; ++each) best.push_back(each->second);
    return best;
}

/// The narrowest gap that every cell of that pitch has after it, if the gaps are blank.
int blank_gap_at(const Lines& lines, int margin, int pitch) {
    int gap = std::min(widest_gap + 1, pitch - least_cell);
    for (int start = margin + pitch; gap > 0 && start < lines.end; start += pitch) {
        int blank = 0;
        while (blank < gap && lines.busy[start - 1 - blank] == 0) ++blank;
        gap = blank;
    }
    return gap > widest_gap ? 0 : gap;
}

/// Whether a gap may end at that line.
bool may_follow_a_gap(const Lines& lines, int line) {
    return line >= lines.end || lines.busy[line - 1] == 0 || lines.unlike[line] == 0;
}

std::vector<int> without_repeats(std::vector<int> numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    return numbers;
}

void add_if_promising(const Direction& direction, int pitch, int margin, int spacing, PromisingGrids& grids) {
    if (margin + spacing == 0 || pitch - spacing < least_cell) return;
    const Lines& lines = direction.lines();
    const std::optional<AxisGrid> grid = axis_grid(lines, pitch - spacing, margin, spacing);
    if (!grid || grid->count < 2) return;
    const auto [before, after] = gap_contact(lines, *grid);
    if (grid->is_exact ? before + after == 0 : before == 0 || after == 0) return;
    const double promise = direction.promise_of(*grid) + (grid->is_exact ? before * after : 0);
    if (promise > 0) grids.emplace_back(promise * (0.5 + before + after) * (grid->is_exact ? 2 : 1), *grid);
}

}  // namespace

std::vector<AxisGrid> propose_padded_grids(const Direction& direction) {
    constexpr int least_padded_cell = 6;
    const Lines& lines = direction.lines();
    PromisingGrids grids;
    for (int cell = least_padded_cell; cell < std::min(lines.end, longest_loose_cell); ++cell) {
        const std::optional<AxisGrid> grid = axis_grid(lines, cell, 0, 0);
        if (grid && !grid->is_exact) grids.emplace_back(direction.promise_of(*grid), *grid);
    }
    return most_promising(std::move(grids), std::has_single_bit(static_cast<unsigned>(lines.length())) ? 6 : 2);
}

std::vector<AxisGrid> propose_grids_with_gaps(const Direction& direction) {
    const Lines& lines = direction.lines();
    PromisingGrids grids;
    const auto consider = [&](int pitch, int margin, int spacing) {
        add_if_promising(direction, pitch, margin, spacing, grids);
    };
    const auto consider_spacings = [&](int pitch, int margin) {
        const std::array spacings{1, 2, margin, 2 * margin, blank_gap_at(lines, margin, pitch)};
        for (const int& spacing : spacings) {
            const bool is_new = std::find(spacings.data(), &spacing, spacing) == &spacing;
            if (spacing > 0 && spacing <= widest_gap && is_new) consider(pitch, margin, spacing);
        }
    };
    const int plain_start =
        static_cast<int>(std::ranges::find_if(lines.busy, [](int busy) { return busy != 0; }) - lines.busy.begin());
    for (const int margin : without_repeats({0, 1, 2, 3, 4, 5, 8, lines.first, plain_start})) {
        if (!axis_grid(lines, lines.length() - margin, margin, 0)) continue;
        // Within a blank border, only the usual margins and the one that the art comes up to are told apart.
        if (margin > 2 && margin < lines.first) continue;
        for (int pitch = least_cell + 1; pitch < std::min(lines.end - margin, longest_loose_cell); ++pitch) {
            if (margin == lines.first) consider(pitch, margin, 0);
            if (!may_follow_a_gap(lines, margin + pitch) || !may_follow_a_gap(lines, margin + 2 * pitch)) continue;
            consider_spacings(pitch, margin);
        }
    }
    return most_promising(std::move(grids), 8);
}

std::vector<int> propose_lone_cells(const Lines& lines, int margin) {
    return without_repeats({lines.length() - 2 * margin, lines.end - margin, lines.end - margin + (margin == 0)});
}

}  // namespace celmill::detect

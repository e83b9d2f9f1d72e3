#include "celmill/detect/look_alikes.h"

#include <algorithm>

#include "celmill/detect/axis_grid.h"

namespace celmill::detect {
namespace {

/// Every figure has one clear pixel on each side, which is what a packer's padding leaves.
std::optional<Grid> without_clear_borders(const Candidates& candidates, const Candidate& chosen) {
    // Such cells are chosen far more often than the frames that padding would bring to their size.
    if (chosen.grid.cell.w % 8 == 0 && chosen.grid.cell.h % 8 == 0) return std::nullopt;
    const Grid inner{{chosen.grid.cell.w - 2, chosen.grid.cell.h - 2}, 1, 2};
    const auto found = std::ranges::find(candidates.all, inner, &Candidate::grid);
    if (found == candidates.all.end()) return std::nullopt;
    const bool is_snug = std::ranges::all_of(found->axes, [&](int index) {
        const AxisSignals& signals = candidates.axes[index];
        return signals[axis::gap_before] == 1 && signals[axis::gap_after] == 1 &&
               signals[axis::extruded] + signals[axis::ruled] == 0;
    });
    return is_snug ? std::optional(inner) : std::nullopt;
}

/// One figure in the corner of a texture that is mostly blank.
std::optional<Grid> without_blank_remainder(const Candidates& candidates, const Candidate& whole) {
    const Rect art = candidates.art;
    const bool is_texture = std::ranges::all_of(whole.axes, [&](int index) {
        return candidates.axes[index][axis::length_is_power_of_two] > 0 && candidates.axes[index][axis::opaque] == 0;
    });
    const bool is_in_corner = art.x == 0 && art.y == 0 && std::min(art.w, art.h) >= 2 * least_cell;
    if (!is_texture || !is_in_corner || 2 * art.w > whole.grid.cell.w) return std::nullopt;
    return Grid{art.size()};
}

/// One row above a blank remainder, where nothing shows that the cells go on below the art.
std::optional<Grid> without_room_below(const Candidates& candidates, const Candidate& chosen) {
    const AxisSignals& down = candidates.axes[chosen.axes[1]];
    const int height = candidates.art.bottom();
    if (down[axis::split] > 0 || down[axis::left_over] == 0 || height >= chosen.grid.cell.h) return std::nullopt;
    return Grid{{chosen.grid.cell.w, height}};
}

}  // namespace

std::optional<Grid> look_alike_of(const Candidates& candidates, const Candidate& chosen) {
    if (chosen.signals[sheet::gaps] > 0 || chosen.signals[sheet::islands] > 0) return std::nullopt;
    if (chosen.signals[sheet::whole] > 0) return without_blank_remainder(candidates, chosen);
    if (const std::optional<Grid> inner = without_clear_borders(candidates, chosen)) return inner;
    return without_room_below(candidates, chosen);
}

}  // namespace celmill::detect

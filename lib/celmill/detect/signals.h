#pragma once

#include <array>
#include <cstdint>

/// The evidence for or against a grid. tests/detection/fit.py reads the names from this file.
namespace celmill::detect {

/// Raise it when a signal is measured in a new way, so that weights fitted to the old one no longer compile.
inline constexpr int signals_revision = 2;

namespace axis {

/// Of a grid in one direction.
enum Signal : std::uint8_t {
    // The picture.
    is_down,
    length,  ///< its logarithm
    length_is_power_of_two,
    clean_lines,  ///< the share of lines within the art that cross none
    copied_lines,
    density,  ///< the share of the art's box that is drawn
    detail,   ///< how often the colour changes
    opaque,
    // What artists usually choose.
    split,  ///< the art takes more than one cell
    cells,  ///< the logarithm of how many it takes
    two_cells,
    blank_end,  ///< the share of the picture after them
    left_over,  ///< the cells do not divide the picture
    padded,     ///< the picture is the least power of two that holds them
    side,       ///< the logarithm of the cell's
    tiny,
    side_of_eights,
    side_of_tens,
    side_is_even,
    side_is_power_of_two,
    side_is_usual,  ///< 16 or 32
    pitch_of_eights,
    // Gaps.
    margin,  ///< these two are logarithms
    spacing,
    usual_gaps,  ///< the margin is none, the spacing, or half of it
    gap_before,  ///< the share of cells that come right up to the gap before them
    gap_after,   ///< and after them
    extruded,    ///< the share of gaps that copy the cells' edges
    ruled,       ///< the share that are drawn in a colour of their own
    // Where the lines between cells fall.
    cut,         ///< how much art they cross, against a line drawn at random
    worst_cut,   ///< the same, for the worst of them
    touched,     ///< the share of them that cross any
    clean_odds,  ///< how unlikely it is that so many miss the art by chance
    // How much the art breaks off at them. Each is from a line's rank among all the lines.
    break_rank,
    break_odds,     ///< the same, counting for more the more lines there are
    break_weakest,  ///< of every second or third line: the grid may be too fine
    break_finer,    ///< at a fraction of the cell: it may be too coarse
    break_beside,   ///< a pixel to either side
    break_share,    ///< of all that there is, what is on the lines
    // The same six for how far the contrast stands above that of the lines beside.
    seam_rank,
    seam_odds,
    seam_weakest,
    seam_finer,
    seam_beside,
    seam_share,
    // And for straight edges.
    edge_rank,
    edge_odds,
    edge_weakest,
    edge_finer,
    edge_beside,
    edge_share,
    // Whether the cells are versions of one thing.
    likeness,        ///< of neighbouring cells
    peak,            ///< how much that drops when they are compared out of step
    sharp_peak,      ///< or out by one pixel
    rhythm,          ///< how much of the amount of art per line repeats with the cells
    long_rhythm,     ///< the same, counting for more the more cells there are
    seam_rhythm,     ///< how much of the change from line to line repeats with them
    coarser,         ///< cells two or three apart are more alike than neighbours
    coarser_rhythm,  ///< the rhythm is stronger there
    finer_rhythm,    ///< it is already there at a fraction of the cell
    finer_likeness,  ///< parts of a cell are alike
    finer_clean,     ///< lines at a fraction of the cell would miss the art too
    // Whether a cell looks like one picture.
    drift,        ///< how much the art's place differs between cells
    slide,        ///< how steadily it moves along from cell to cell
    balanced,     ///< its art is the same from either end
    reach,        ///< its art comes up to its edges
    centred,      ///< its art is in its middle
    parted,       ///< empty lines part a cell's own art
    room_before,  ///< the least that any cell has, as a share of it
    room_after,
    room_is_even,  ///< those two are within a pixel of each other
    some_touch_start,
    some_touch_end,
    touch_start,  ///< the share of cells whose art does
    touch_end,
    blank_cells,   ///< the share of them, before the last drawn one
    uneven_cells,  ///< how much they differ in their amount of art
    // How the components of art lie in the cells.
    components_cut,
    usual_component,  ///< the logarithm of its length, in cells
    longest_component,
    components_start,  ///< the share that start at a line
    components_end,
    components_centred,
    components_in_step,  ///< how closely their starts, ends or middles keep one place in the cell
    signal_count,
};

}  // namespace axis

namespace sheet {

/// Of a whole grid.
enum Signal : std::uint8_t {
    // The picture.
    picture_area,  ///< its logarithm
    picture_stretched,
    picture_is_square,
    component_count,    ///< its logarithm
    largest_component,  ///< its share of the art
    component_variety,  ///< how much their sizes differ
    components_alike,   ///< the share that have the size of another
    components_solid,   ///< how much of their boxes they fill
    components_nested,  ///< the share whose boxes overlap that of a larger one
    components_in_one_band,
    // The cells.
    drawn_cells,  ///< the logarithm of their number
    coverage,     ///< the share of them that is drawn
    blank,        ///< the share of empty cells before the last drawn one
    holes,        ///< of empty cells before a drawn one of their row
    first_is_blank,
    lone_cell,            ///< of several, only one is drawn
    full,                 ///< the share of drawn cells that are drawn all over
    slivers,              ///< and that hold far less than the others
    uneven,               ///< how much they differ in their amount of art
    components_per_cell,  ///< its logarithm
    repeated,             ///< the share of drawn cells that seem to be copies of another, as in a map or a pattern
    flat,                 ///< and to be of one colour
    // What artists usually choose.
    cell_area,  ///< its logarithm
    square,
    stretched,  ///< how far from square
    tall,
    row,
    column,
    gaps,           ///< there is a margin or spacing
    gaps_differ,    ///< across and down
    one_left_over,  ///< pixels are left over in one direction only
    whole,          ///< the picture is one frame
    screen,         ///< it is one frame, the size of a well-known screen
    islands,        ///< it has no grid, but figures that lie apart
    signal_count,
};

}  // namespace sheet

using AxisSignals = std::array<float, axis::signal_count>;
using SheetSignals = std::array<float, sheet::signal_count>;

/// A signal as it is stored. Rounding to a float also drops the last bits, in which maths libraries differ.
template <class Signals>
void set(Signals& signals, int signal, double value) {
    signals[signal] = static_cast<float>(value);
}

inline double ratio(double part, double total) {
    return total > 0 ? part / total : 0;
}

}  // namespace celmill::detect

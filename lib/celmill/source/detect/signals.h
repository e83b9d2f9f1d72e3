#pragma once

#include <array>
#include <span>
#include <vector>

#include "celmill/source/detect/survey.h"
#include "celmill/sprite/sprite.h"

namespace celmill::detect {

/// Evidence for or against a grid. Those up to `split` are added up over the two directions.
enum Signal : std::uint8_t {
    // Where the lines between cells fall.
    cut,          ///< how much art they cross, against a line drawn at random
    touched,      ///< the share of them that cross any
    clean_odds,   ///< how unlikely it is that so many miss the art by chance
    seam,         ///< how much more the colour changes across them than elsewhere
    seam_rhythm,  ///< how much of the change from line to line repeats with the cells
    // Whether the cells are versions of one thing.
    likeness,        ///< of neighbouring cells
    peak,            ///< how much that drops when they are compared out of step
    rhythm,          ///< how much of the amount of art per line repeats with the cells
    long_rhythm,     ///< the same, counting for more the more cells there are
    coarser,         ///< cells two or three apart are more alike than neighbours: the grid is too fine
    finer,           ///< the rhythm is already there at a fraction of the cell: it is too coarse
    finer_likeness,  ///< parts of a cell are alike
    finer_clean,     ///< lines at a fraction of the cell would miss the art too
    drift,           ///< how much the art's place differs between cells
    // Whether a cell looks like one picture.
    balanced,  ///< its art is the same from either end
    reach,     ///< its art comes up to its edges
    centred,   ///< its art is in its middle
    pieces,    ///< empty lines part a cell's own art
    cells,     ///< the logarithm of their number
    split,     ///< the direction has more than one cell
    blank,     ///< the share of empty cells before the last drawn one
    uneven,    ///< how much the cells differ in their amount of art
    // What kind of picture it is.
    coverage,  ///< the share of it that is drawn
    opaque,
    enlarged,  ///< many lines repeat the one before, so a gutter that does proves nothing
    // What artists usually choose.
    cell_area,  ///< its logarithm
    column,     ///< the cells are one below another
    square,
    stretched,  ///< how far from square
    tiny,
    round_size,    ///< sides that are multiples of 8
    whole,         ///< the picture is one frame
    screen,        ///< it is one frame, the size of a well-known screen
    gaps,          ///< there is a margin or spacing
    touched_gaps,  ///< the cells reach right up to those gaps
    left_over,     ///< blank pixels are left beside the grid
    signal_count,
};

using Signals = std::array<double, signal_count>;

/// A unit of the scoring network's one hidden layer.
struct HiddenUnit {
    double weight = 0;  ///< of its output, in the score
    double offset = 0;
    Signals input_weights{};
};

struct Candidate {
    Grid grid;
    Signals signals{};
};

/// A quick search leaves out grids with gaps or tiny cells, and compares fewer pixels.
enum class Search : std::uint8_t { thorough, quick };

/// Every grid that the picture's size and gutters allow, the whole picture first. `also` are cells to try even
/// where they leave blank pixels over.
std::vector<Candidate> measure_candidates(ImageView picture, std::span<const Size> also,
                                          Search search = Search::thorough);

}  // namespace celmill::detect

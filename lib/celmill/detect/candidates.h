#pragma once

#include <optional>
#include <span>
#include <vector>

#include "celmill/detect/signals.h"
#include "celmill/sprite/sprite.h"

namespace celmill::detect {

/// Which grids to look for.
struct Search {
    std::span<const Size> cells;  ///< to try wherever they hold all the art
    std::optional<Gap> margin;    ///< likewise
    std::optional<Gap> spacing;
    /// Only grids that divide the picture, with no gaps or tiny cells. It compares fewer pixels.
    bool is_quick = false;
};

/// One way to read a picture.
struct Candidate {
    Grid grid;
    std::array<int, 2> axes{};  ///< its signals across and down, in `Candidates::axes`
    SheetSignals signals{};
};

struct Candidates {
    std::vector<AxisSignals> axes;
    std::vector<Candidate> all;  ///< the whole picture is the first
};

/// The grids that the picture's size and art make worth weighing, each with its signals. The last may be "islands",
/// whose cell is the whole picture too.
Candidates measure_candidates(ImageView picture, const Search& search = {});

}  // namespace celmill::detect

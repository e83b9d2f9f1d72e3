#pragma once

#include <map>
#include <vector>

#include "celmill/source/detect/signals.h"

namespace celmill::detect {

inline constexpr int least_cell = 4;

/// A grid in one direction.
struct AxisGrid {
    int cell = 0;
    int count = 0;
    int margin = 0;
    int spacing = 0;

    int pitch() const { return cell + spacing; }
    int start(int index) const { return margin + index * pitch(); }
};

inline double ratio(double part, double total) {
    return total > 0 ? part / total : 0;
}

/// The grids with that margin and spacing that divide the direction exactly, and whose gaps hold no art.
std::vector<AxisGrid> axis_grids_of(const Lines& lines, int margin, int spacing);

/// Measures the grids along one axis.
class Direction {
public:
    Direction(Survey& survey, int axis);
    Signals measure(const AxisGrid& grid);

    /// How closely the cells come to their gutters, from 0 to 1. Blank gutters with room to spare prove nothing.
    double gutter_contact(const AxisGrid& grid) const;

private:
    /// How little the art carries on across a line, from 0 to 1.
    double change_at(int line) const;

    void measure_boundaries(const AxisGrid& grid, Signals& signals) const;
    double rhythm_at(int pitch);
    double peak_at(int pitch);
    void measure_repeats(const AxisGrid& grid, Signals& signals);
    void measure_finer(const AxisGrid& grid, Signals& signals);
    void measure_inside(const AxisGrid& grid, Signals& signals) const;

    Survey& survey_;
    int axis_;
    const Lines& lines_;
    int first_ = 0;
    int end_ = 0;
    double usual_cut_ = 0;
    double clean_share_ = 0;
    std::vector<double> changes_;
    std::map<int, double> rhythms_;
};

}  // namespace celmill::detect

#pragma once

#include <array>
#include <vector>

#include "celmill/detect/axis_grid.h"
#include "celmill/detect/signals.h"

namespace celmill::detect {

/// Measures the grids along one axis.
class Direction {
public:
    Direction(Survey& survey, int axis);

    const Lines& lines() const { return lines_; }

    /// A cheap figure for how well a grid's lines are placed, by which to choose the grids worth measuring.
    double promise_of(const AxisGrid& grid) const;

    AxisSignals measure(const AxisGrid& grid);

private:
    /// One kind of evidence that a line is between cells.
    struct Profile {
        std::vector<float> amounts;
        std::vector<float> ranks;  ///< among the lines within the art, from -1 to 1
        double total = 0;
    };

    /// What a profile has at some of the lines.
    struct Tally {
        int lines = 0;
        double ranks = 0;
        double amount = 0;

        double mean_rank() const { return ratio(ranks, lines); }
    };

    bool is_within_art(int line) const { return line > lines_.first && line < lines_.end; }
    Profile profile_of(const auto& amount_at) const;

    /// Of the lines before cells `first`, `first + step`..., each moved by `shift`.
    Tally tally(const Profile& profile, const AxisGrid& grid, int first, int step, int shift) const;

    double rhythm_at(int pitch);
    double peak_at(int pitch);

    void measure_picture();
    void measure_conventions(const AxisGrid& grid, AxisSignals& signals) const;
    void measure_gaps(const AxisGrid& grid, AxisSignals& signals) const;
    void measure_cuts(const AxisGrid& grid, AxisSignals& signals) const;
    void measure_profile(const Profile& profile, int first_signal, const AxisGrid& grid, AxisSignals& signals) const;
    void measure_repeats(const AxisGrid& grid, AxisSignals& signals);
    void measure_finer(const AxisGrid& grid, AxisSignals& signals);

    Survey& survey_;
    int axis_;
    const Lines& lines_;
    double usual_cut_ = 0;
    double clean_share_ = 0;
    Profile breaks_;
    Profile seams_;
    Profile edges_;
    AxisSignals of_picture_{};
    std::vector<double> rhythms_;  ///< by pitch; negative until it is asked for
};

}  // namespace celmill::detect

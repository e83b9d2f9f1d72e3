#pragma once

#include <array>
#include <compare>
#include <optional>
#include <vector>

#include "celmill/detect/sheet_stats.h"
#include "celmill/detect/signals.h"

namespace celmill::detect {

inline constexpr int least_cell = 4;

/// A grid in one direction.
struct AxisGrid {
    int cell = 0;
    int margin = 0;
    int spacing = 0;
    int count = 0;          ///< of the cells up to the last that holds art
    bool is_exact = false;  ///< cells and gaps take the whole picture

    int pitch() const { return cell + spacing; }
    int start(int index) const { return margin + index * pitch(); }
    bool has_gaps() const { return margin + spacing > 0; }
    auto operator<=>(const AxisGrid&) const = default;
};

/// That grid, if its cells hold all the art and its gaps none.
std::optional<AxisGrid> axis_grid(const Lines& lines, int cell, int margin, int spacing);

/// The grids with that margin and spacing that take the whole picture, from the largest cell down.
std::vector<AxisGrid> exact_axis_grids(const Lines& lines, int margin, int spacing);

/// The shares of the cells that come right up to the gap before them, and to the one after. Blank gaps with room to
/// spare prove nothing.
std::array<double, 2> gap_contact(const Lines& lines, const AxisGrid& grid);

/// Measures the grids along one axis.
class AxisProfile {
public:
    AxisProfile(SheetStats& stats, int axis);

    const Lines& lines() const { return lines_; }

    /// A cheap figure for how well a grid's lines are placed, by which to choose the grids worth measuring.
    double quick_score(const AxisGrid& grid) const;

    AxisSignals measure(const AxisGrid& grid);

private:
    /// One kind of evidence that a line is between cells.
    struct LineScores {
        std::vector<float> amounts;
        std::vector<float> ranks;  ///< among the lines within the art, from -1 to 1
        double total = 0;
    };

    /// The scores of some of the lines.
    struct Tally {
        int lines = 0;
        double ranks = 0;
        double amount = 0;

        double mean_rank() const { return ratio(ranks, lines); }
    };

    bool is_within_art(int line) const { return line > lines_.first && line < lines_.end; }
    LineScores line_scores(const auto& amount_at) const;

    /// Of the lines before cells `first`, `first + step`..., each moved by `shift`.
    Tally tally(const LineScores& scores, const AxisGrid& grid, int first, int step, int shift) const;

    double rhythm_at(int pitch);
    double peak_at(int pitch);

    void measure_picture();
    void measure_conventions(const AxisGrid& grid, AxisSignals& signals) const;
    void measure_gaps(const AxisGrid& grid, AxisSignals& signals) const;
    void measure_cuts(const AxisGrid& grid, AxisSignals& signals) const;
    void measure_line_scores(const LineScores& scores, int first_signal, const AxisGrid& grid,
                             AxisSignals& signals) const;
    void measure_repeats(const AxisGrid& grid, AxisSignals& signals);
    void measure_finer(const AxisGrid& grid, AxisSignals& signals);

    SheetStats& stats_;
    int axis_;
    const Lines& lines_;
    double usual_cut_ = 0;
    double clean_share_ = 0;
    LineScores breaks_;
    LineScores seams_;
    LineScores edges_;
    AxisSignals of_picture_{};
    std::vector<double> rhythms_;  ///< by pitch; negative until it is asked for
};

}  // namespace celmill::detect

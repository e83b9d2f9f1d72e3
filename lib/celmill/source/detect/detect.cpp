#include "celmill/source/detect/detect.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "celmill/source/detect/signals.h"
#include "celmill/source/detect/weights.h"
#include "celmill/source/grid.h"

namespace celmill {
namespace {

using detect::Candidate;

constexpr int sure_percent = 90;
constexpr std::size_t most_candidates = 4;
constexpr int long_series = 4;

// In the units of the weights, where 1 makes a grid e times as likely.
constexpr double folder_bonus = 2;
constexpr double series_bonus_per_doubling = 1.5;

struct Scored {
    const Candidate* candidate;
    double score;
};

bool agrees(ImageView picture, const Grid& grid, const Clues& clues) {
    if (grid.margin != clues.margin.value_or(grid.margin) || grid.spacing != clues.spacing.value_or(grid.spacing))
        return false;
    if (!clues.count) return true;
    const Size shape = grid_shape(picture.size(), grid);
    // The last row may be short.
    return shape.area() >= *clues.count && shape.area() - *clues.count < shape.w;
}

bool is_folder_cell(const Clues& clues, Size cell) {
    return std::ranges::find(clues.folder_cells, cell) != clues.folder_cells.end();
}

/// One signal's weight in every hidden unit. Added up that way round, the sums vectorise.
using ByUnit = std::array<float, detect::hidden_units.size()>;

constexpr auto weights_by_signal = [] {
    std::array<ByUnit, detect::signal_count> turned{};
    for (std::size_t u = 0; u < detect::hidden_units.size(); ++u) {
        for (std::size_t s = 0; s < turned.size(); ++s)
            turned[s][u] = static_cast<float>(detect::hidden_units[u].input_weights[s]);
    }
    return turned;
}();

double score_of(const Candidate& candidate, const Clues& clues) {
    double score = 0;
    ByUnit sums{};
    for (std::size_t s = 0; s < detect::signal_count; ++s) {
        score += detect::weights[s] * candidate.signals[s];
        const auto signal = static_cast<float>(candidate.signals[s]);
        for (std::size_t u = 0; u < sums.size(); ++u) sums[u] += weights_by_signal[s][u] * signal;
    }
    for (std::size_t u = 0; u < sums.size(); ++u)
        score += detect::hidden_units[u].weight * std::max(0.0, sums[u] + detect::hidden_units[u].offset);
    if (is_folder_cell(clues, candidate.grid.cell)) score += folder_bonus;
    if (clues.among_stills) score += candidate.signals[detect::whole] * folder_bonus;
    return score + candidate.signals[detect::whole] * series_bonus_per_doubling * std::log2(clues.series_length);
}

std::string reason_for(const Candidate& candidate, const Clues& clues) {
    const detect::Signals& signals = candidate.signals;
    const double directions = signals[detect::split];
    std::vector<std::string> reasons;
    if (directions == 0) {
        reasons.emplace_back("no grid fits the art better than none");
        if (clues.among_stills) reasons.emplace_back("the pictures beside it are no sheets");
    } else {
        if (signals[detect::touched_gaps] > 0.5) {
            reasons.emplace_back("gutters part the cells");
        } else if (signals[detect::cut] < 0.05) {
            reasons.emplace_back("no line cuts the art");
        } else if (signals[detect::seam] > directions / 2) {
            reasons.emplace_back("the art breaks off at the lines");
        }
        if (signals[detect::likeness] > 0.4 * directions) reasons.emplace_back("the cells are alike");
        if (signals[detect::rhythm] > 0.5 * directions) reasons.emplace_back("the art repeats at this pitch");
        if (reasons.empty()) reasons.emplace_back("it is the likeliest size that divides the picture");
    }
    if (is_folder_cell(clues, candidate.grid.cell)) reasons.emplace_back("other sheets in the folder have this cell");
    return join(reasons, "; ");
}

}  // namespace

std::optional<Guess> detect_grid(ImageView picture, const Clues& clues) {
    // A long series is seldom made of sheets, and one plain grid is enough to show that it is.
    const detect::Search search = clues.series_length >= long_series ? detect::Search::quick : detect::Search::thorough;
    const std::vector<Candidate> candidates = detect::measure_candidates(picture, clues.folder_cells, search);
    std::vector<Scored> ranked;
    for (const Candidate& candidate : candidates) {
        if (agrees(picture, candidate.grid, clues)) ranked.push_back({&candidate, score_of(candidate, clues)});
    }
    if (ranked.empty()) return std::nullopt;
    std::ranges::stable_sort(ranked, std::greater(), &Scored::score);

    const auto odds = [&](const Scored& scored) { return std::exp(scored.score - ranked[0].score); };
    const double total = std::transform_reduce(ranked.begin(), ranked.end(), 0.0, std::plus(), odds);
    Guess guess{.confidence = std::min(99, static_cast<int>(100 / total)),
                .reason = reason_for(*ranked[0].candidate, clues)};
    for (const Scored& scored : std::span(ranked).first(std::min(ranked.size(), most_candidates))) {
        if (odds(scored) > 0.005) guess.candidates.push_back(scored.candidate->grid);
    }
    return guess;
}

bool is_doubtful(const Guess& guess) {
    return guess.confidence < sure_percent;
}

}  // namespace celmill

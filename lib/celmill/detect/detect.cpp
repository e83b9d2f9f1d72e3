#include "celmill/detect/detect.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "celmill/base/archive.h"
#include "celmill/base/maths.h"
#include "celmill/base/text.h"
#include "celmill/detect/axis_profile.h"
#include "celmill/detect/network.h"
#include "celmill/sprite/grid.h"
#include "celmill/sprite/sprite.h"

namespace celmill {
namespace {

struct HintWords {
    NameHint hint{};
    std::string_view of_file;
    std::string_view of_folder;
};

/// In order of precedence. "run" and "idle" are not here, since they name single frames as often as sheets.
constexpr std::array hint_words{
    HintWords{NameHint::extruded, "extruded", ""},
    HintWords{NameHint::sheet, "sheet strip tiles tileset tilemap sprites frames anim animation animated icons buttons",
              "tilesets spritesheets sheets"},
    HintWords{NameHint::one_frame, "background backdrop bg wallpaper parallax logo title banner",
              "backgrounds backdrops parallax"},
};

/// Names often have no break between their words, so a word of `name` need only end in one of `marks`.
bool has_word_ending_in(std::string_view name, std::string_view marks) {
    const std::string folded = fold_case(name);
    const std::vector<std::string_view> endings = words(marks);
    return std::ranges::any_of(words(folded, " _-.#@()0123456789"), [&](std::string_view word) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
    });
}

namespace axis = detect::axis;
namespace sheet = detect::sheet;
using detect::Candidate;
using detect::Candidates;

// The least chances for each verdict. tests/detection/fit.py prints what they lead to on art that it was not fitted to.
// They were chosen on `tune`, each owner's art scored by a fit that left it out: 0.34% is then cut wrongly, and 0.13%
// is single pictures refused. A stricter `sure_of_a_grid` gains little, and refuses many sheets.
constexpr double sure_of_a_grid = 0.98;
constexpr double sure_of_one_picture = 0.7;
constexpr double sure_of_some_grid = 0.8;

constexpr std::size_t most_candidates = 4;
constexpr double least_odds_of_a_rival = 0.005;
constexpr int long_series = 4;

// In the units of the scores, where 1 makes a grid e times as likely.
constexpr double folder_bonus = 2;
constexpr double copy_bonus = 3;
constexpr double series_bonus_per_doubling = 1.5;
constexpr double name_bonus = 3;
constexpr double extruded_bonus = 5;
constexpr double hopeless_handicap = 8;

struct Scored {
    Candidate candidate;
    double score = 0;
};

bool is_islands(const Candidate& candidate) {
    return candidate.signals[sheet::islands] > 0;
}

/// A signal of the directions, added up.
float both_ways(const Candidates& candidates, const Candidate& candidate, axis::Signal signal) {
    return candidates.axes[candidate.axes[0]][signal] + candidates.axes[candidate.axes[1]][signal];
}

bool agrees(ImageView picture, const Grid& grid, const Clues& clues) {
    if (grid.margin != clues.margin.value_or(grid.margin) || grid.spacing != clues.spacing.value_or(grid.spacing))
        return false;
    if (!clues.count) return true;
    const Size shape = grid_shape(picture.size(), grid);
    // The last row may be short.
    return shape.area() >= *clues.count && shape.area() - *clues.count < shape.w;
}

/// The signals pass over a haze of alpha and noise in the background, which cutting does not.
bool is_cut_whole(ImageView picture, const Grid& grid) {
    if (grid_fits(picture, grid)) return true;
    Rect last;
    return succeeds([&] { last = cell_rects(picture, grid).back(); }) && last.size() == grid.cell;
}

bool leaves_a_remainder(const Candidates& candidates, const Candidate& candidate) {
    const Size picture = candidates.all[0].grid.cell;
    if (candidate.signals[sheet::gaps] > 0) return both_ways(candidates, candidate, axis::left_over) > 0;
    return picture.w % candidate.grid.cell.w != 0 || picture.h % candidate.grid.cell.h != 0;
}

bool agrees_with_name(NameHint hint, const Candidate& candidate) {
    const Grid& grid = candidate.grid;
    switch (hint) {
        case NameHint::none: return false;
        case NameHint::one_frame: return candidate.signals[sheet::whole] > 0;
        case NameHint::sheet: return candidate.signals[sheet::whole] == 0;
        case NameHint::extruded: return grid.margin.x > 0 && grid == Grid{grid.cell, grid.margin.x, 2 * grid.margin.x};
    }
    return false;
}

double bonus_of(const Candidates& candidates, const Candidate& candidate, const Clues& clues) {
    double bonus = 0;
    if (const auto sheets = std::ranges::count(clues.folder_cells, candidate.grid.cell); sheets > 0)
        bonus += folder_bonus + maths::log(static_cast<double>(sheets));
    if (clues.among_padded && candidate.signals[sheet::gaps] == 0 && leaves_a_remainder(candidates, candidate))
        bonus += folder_bonus;
    if (agrees_with_name(clues.name, candidate))
        bonus += clues.name == NameHint::extruded ? extruded_bonus : name_bonus;
    if (is_islands(candidate)) return bonus;
    if (clues.copy_grid == candidate.grid) bonus += copy_bonus;
    if (candidate.signals[sheet::whole] > 0)
        bonus += (clues.among_stills ? folder_bonus : 0) + series_bonus_per_doubling * maths::log2(clues.series_length);
    return bonus;
}

std::vector<std::string> reasons_for_a_grid(const Candidates& candidates, const Candidate& candidate) {
    const auto signal = [&](axis::Signal which) { return both_ways(candidates, candidate, which); };
    const double directions = signal(axis::split);
    std::vector<std::string> reasons;
    if (signal(axis::extruded) > 1) {
        reasons.emplace_back("the cells' edges are extruded");
    } else if (signal(axis::spacing) > 0) {
        reasons.emplace_back("gutters part the cells");
    } else if (signal(axis::cut) < 0.2) {
        reasons.emplace_back("no line cuts the art");
    } else if (signal(axis::break_odds) > directions / 2) {
        reasons.emplace_back("the art breaks off at the lines");
    }
    if (signal(axis::likeness) > 0.4 * directions) reasons.emplace_back("the cells are alike");
    if (signal(axis::rhythm) > 0.5 * directions) reasons.emplace_back("the art repeats at this pitch");
    if (reasons.empty()) reasons.emplace_back("it is the likeliest size that fits the picture");
    if (leaves_a_remainder(candidates, candidate)) reasons.emplace_back("the rest of the picture is blank");
    return reasons;
}

std::string reason_for(const Candidates& candidates, const Candidate& candidate, const Clues& clues) {
    if (is_islands(candidate)) return "no grid fits the figures, which lie apart";
    std::vector<std::string> reasons;
    if (candidate.signals[sheet::whole] > 0) {
        reasons.emplace_back("no grid fits the art better than none");
        if (clues.among_stills) reasons.emplace_back("the pictures beside it are no sheets");
    } else {
        reasons = reasons_for_a_grid(candidates, candidate);
    }
    if (std::ranges::count(clues.folder_cells, candidate.grid.cell) > 0)
        reasons.emplace_back("other sheets in the folder have this cell");
    if (agrees_with_name(clues.name, candidate)) reasons.emplace_back("its name suggests it");
    if (clues.copy_grid == candidate.grid) reasons.emplace_back("a copy at another scale is cut so");
    return join(reasons, "; ");
}

/// Puts the likeliest first, and drops the hopeless. Drops too any that would be named but cannot be cut.
void put_in_order(ImageView picture, std::vector<Scored>& ranked) {
    std::ranges::stable_sort(ranked, std::greater(), &Scored::score);
    for (std::size_t i = 0; i < std::min(ranked.size(), most_candidates);) {
        if (maths::exp(ranked[i].score - ranked[0].score) <= least_odds_of_a_rival) break;
        if (is_cut_whole(picture, ranked[i].candidate.grid)) {
            ++i;
        } else {
            ranked.erase(ranked.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    if (ranked.empty()) return;
    const double least = ranked[0].score - hopeless_handicap;
    std::erase_if(ranked, [&](const Scored& scored) { return scored.score < least; });
}

/// The candidates in `chosen` that the clues allow and that have a chance, the likeliest first.
std::vector<Scored> rank(ImageView picture, const Candidates& candidates, std::span<const Candidate> chosen,
                         std::span<const detect::Network> networks, const Clues& clues) {
    const std::vector<double> scores = detect::scores_of(chosen, candidates.axes, networks);
    std::vector<Scored> ranked;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (agrees(picture, chosen[i].grid, clues))
            ranked.push_back({chosen[i], scores[i] + bonus_of(candidates, chosen[i], clues)});
    }
    put_in_order(picture, ranked);
    return ranked;
}

/// Grids of one pitch make the same frames, with more or less room around them.
Size pitch_of(const Grid& grid, Size picture) {
    const Size shape = grid_shape(picture, grid);
    return {shape.w > 1 ? grid.cell.w + grid.spacing.x : 0, shape.h > 1 ? grid.cell.h + grid.spacing.y : 0};
}

Guess guess_from(const Candidates& candidates, std::span<const Scored> ranked, const Clues& clues) {
    const Grid whole = candidates.all[0].grid;
    const auto odds = [&](const Scored& scored) { return maths::exp(scored.score - ranked[0].score); };
    const auto chance_that = [&](const auto& holds) {
        double part = 0;
        double total = 0;
        for (const Scored& scored : ranked) {
            total += odds(scored);
            if (holds(scored.candidate)) part += odds(scored);
        }
        return part / total;
    };
    const Candidate& best = ranked[0].candidate;
    const Size pitch = pitch_of(best.grid, whole.cell);
    const double of_pitch =
        chance_that([&](const Candidate& each) { return pitch_of(each.grid, whole.cell) == pitch; });
    const double of_islands = chance_that(is_islands);
    const double of_single = chance_that([](const Candidate& each) { return each.signals[sheet::whole] > 0; });
    // Many a picture is a few like parts: a pair of eyes, a row of spikes, a chequered tile.
    const bool has_few_cells = grid_shape(whole.cell, best.grid).area() <= 4;

    Guess guess{.verdict = Verdict::perhaps_single};
    if (of_single >= sure_of_one_picture) {
        guess.verdict = Verdict::single;
    } else if (best.grid != whole && of_pitch >= sure_of_a_grid) {
        guess.verdict = Verdict::grid;
    } else if (best.grid != whole && 1 - of_single >= (has_few_cells ? sure_of_a_grid : sure_of_some_grid)) {
        guess.verdict = Verdict::some_grid;
    }
    const bool is_cut = guess.verdict == Verdict::grid || guess.verdict == Verdict::some_grid;
    guess.offers_islands =
        guess.verdict == Verdict::perhaps_single && (is_islands(best) || 2 * of_islands > 1 - of_single);
    const double of_one_frame = is_islands(best) ? of_islands : of_single;
    guess.confidence = std::min(99, static_cast<int>(100 * (is_cut ? of_pitch : of_one_frame)));
    guess.reason =
        is_cut || best.grid == whole ? reason_for(candidates, best, clues) : "no grid is sure enough to cut by";
    guess.candidates = {is_cut ? best.grid : whole};
    for (const Scored& scored : ranked.first(std::min(ranked.size(), most_candidates))) {
        const Grid& grid = scored.candidate.grid;
        if (odds(scored) > least_odds_of_a_rival && std::ranges::count(guess.candidates, grid) == 0)
            guess.candidates.push_back(grid);
    }
    return guess;
}

}  // namespace

NameHint hint_in_name(std::string_view stem, std::string_view folder) {
    for (const HintWords& row : hint_words) {
        if (has_word_ending_in(stem, row.of_file)) return row.hint;
    }
    for (const HintWords& row : hint_words) {
        if (has_word_ending_in(without_folder(folder), row.of_folder)) return row.hint;
    }
    return NameHint::none;
}

std::uint64_t Clues::digest() const {
    return digest_of(std::vector(folder_cells.begin(), folder_cells.end()), name, among_stills, among_padded, copy_grid,
                     margin, spacing, count, series_length);
}

std::optional<Guess> detect_grid(ImageView picture, const Clues& clues) {
    std::vector<Size> cells(clues.folder_cells.begin(), clues.folder_cells.end());
    if (clues.copy_grid) cells.push_back(clues.copy_grid->cell);
    // A long series is seldom made of sheets, and one plain grid is enough to show that it is.
    const bool is_quick = clues.series_length >= long_series;
    const Candidates candidates = detect::measure_candidates(picture, {cells, clues.margin, clues.spacing, is_quick});
    const std::span<const detect::Network> networks = detect::fitted_networks();
    // One network is enough to pick the few candidates that all of them score.
    std::vector<Scored> ranked = rank(picture, candidates, candidates.all, networks.first(1), clues);
    if (!is_quick && ranked.size() > 1) {
        std::vector<Candidate> finalists(ranked.size());
        std::ranges::transform(ranked, finalists.begin(), &Scored::candidate);
        ranked = rank(picture, candidates, finalists, networks, clues);
    }
    if (ranked.empty()) return std::nullopt;

    return guess_from(candidates, ranked, clues);
}

bool is_doubtful(const Guess& guess) {
    return guess.verdict != Verdict::grid && guess.verdict != Verdict::single;
}

}  // namespace celmill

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
constexpr double sure_of_a_grid = 0.9;
constexpr double sure_of_one_picture = 0.8;
constexpr double sure_of_some_grid = 0.95;

constexpr std::size_t most_candidates = 4;
constexpr double least_odds_of_a_rival = 0.005;
constexpr int long_series = 4;

// In the units of the scores, where 1 makes a grid e times as likely.
constexpr double folder_bonus = 2;
constexpr double solid_tiles_bonus = 3;
constexpr double copy_bonus = 3;
constexpr double series_bonus_per_doubling = 1.5;
constexpr double name_bonus = 3;
constexpr double extruded_bonus = 5;
constexpr double wide_border_handicap = 2;
constexpr double look_alike_handicap = 1.5;
constexpr double hopeless_handicap = 8;

struct Scored {
    Candidate candidate;
    double of_pixels = 0;
    double of_clues = 0;

    double score() const { return of_pixels + of_clues; }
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
    // Gutters around solid tiles are no part of them, though around figures they may as well be.
    if (candidate.signals[sheet::full] > 0.9 && both_ways(candidates, candidate, axis::spacing) > 0 &&
        candidate.signals[sheet::gaps_differ] == 0 && both_ways(candidates, candidate, axis::split) == 2)
        bonus += solid_tiles_bonus;
    // A wide border around each figure is room in its cell, and no packer's padding.
    const Grid& grid = candidate.grid;
    if (grid.margin.x > 2 && grid.spacing.x == 2 * grid.margin.x && candidate.signals[sheet::full] < 0.5 &&
        both_ways(candidates, candidate, axis::extruded) == 0)
        bonus -= wide_border_handicap;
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
        if (maths::exp(ranked[i].score() - ranked[0].score()) <= least_odds_of_a_rival) break;
        if (is_cut_whole(picture, ranked[i].candidate.grid)) {
            ++i;
        } else {
            ranked.erase(ranked.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    if (ranked.empty()) return;
    const double least = ranked[0].score() - hopeless_handicap;
    std::erase_if(ranked, [&](const Scored& scored) { return scored.score() < least; });
}

/// The candidates in `chosen` that the clues allow and that have a chance, the likeliest first.
std::vector<Scored> rank(ImageView picture, const Candidates& candidates, std::span<const Candidate> chosen,
                         std::span<const detect::Network> networks, const Clues& clues) {
    const std::vector<double> scores = detect::scores_of(chosen, candidates.axes, networks);
    std::vector<Scored> ranked;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (agrees(picture, chosen[i].grid, clues))
            ranked.push_back({chosen[i], scores[i], bonus_of(candidates, chosen[i], clues)});
    }
    put_in_order(picture, ranked);
    return ranked;
}

/// Every figure has one clear pixel on each side, which is what a packer's padding leaves.
std::optional<Grid> without_clear_borders(const Candidates& candidates, const Candidate& chosen) {
    // Such cells are chosen far more often than the frames that padding would bring to their size.
    if (chosen.grid.cell.w % 8 == 0 && chosen.grid.cell.h % 8 == 0) return std::nullopt;
    const Grid inner{{chosen.grid.cell.w - 2, chosen.grid.cell.h - 2}, 1, 2};
    const auto found = std::ranges::find(candidates.all, inner, &Candidate::grid);
    if (found == candidates.all.end()) return std::nullopt;
    const bool is_snug = std::ranges::all_of(found->axes, [&](int index) {
        const detect::AxisSignals& signals = candidates.axes[index];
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
    const bool is_in_corner = art.x == 0 && art.y == 0 && std::min(art.w, art.h) >= 2 * detect::least_cell;
    if (!is_texture || !is_in_corner || 2 * art.w > whole.grid.cell.w) return std::nullopt;
    return Grid{art.size()};
}

/// One row above a blank remainder, where nothing shows that the cells go on below the art.
std::optional<Grid> without_room_below(const Candidates& candidates, const Candidate& chosen) {
    const detect::AxisSignals& down = candidates.axes[chosen.axes[1]];
    const int height = candidates.art.bottom();
    if (down[axis::split] > 0 || down[axis::left_over] == 0 || height >= chosen.grid.cell.h) return std::nullopt;
    return Grid{{chosen.grid.cell.w, height}};
}

/// Another grid that would have made the very pixels that `chosen` would, and that artists use too. No signal can
/// tell the two apart, so the networks' preference is only a habit of the art that they were fitted to.
std::optional<Grid> look_alike_of(const Candidates& candidates, const Candidate& chosen) {
    if (chosen.signals[sheet::gaps] > 0 || chosen.signals[sheet::islands] > 0) return std::nullopt;
    if (chosen.signals[sheet::whole] > 0) return without_blank_remainder(candidates, chosen);
    if (const std::optional<Grid> inner = without_clear_borders(candidates, chosen)) return inner;
    return without_room_below(candidates, chosen);
}

/// Keeps the likeliest grid's look-alike close behind it, so that only a clue can settle which is meant.
void add_look_alike(ImageView picture, const Candidates& candidates, const Clues& clues, std::vector<Scored>& ranked) {
    const std::optional<Grid> grid = look_alike_of(candidates, ranked[0].candidate);
    if (!grid || !agrees(picture, *grid, clues)) return;
    const auto measured = std::ranges::find(candidates.all, *grid, &Candidate::grid);
    Scored rival{measured != candidates.all.end() ? *measured : ranked[0].candidate,
                 ranked[0].of_pixels - look_alike_handicap};
    rival.candidate.grid = *grid;
    rival.candidate.signals[sheet::whole] = 0;
    rival.of_clues = bonus_of(candidates, rival.candidate, clues);
    const auto known = std::ranges::find(ranked, *grid, [](const Scored& scored) { return scored.candidate.grid; });
    if (known == ranked.end()) {
        ranked.push_back(rival);
    } else {
        known->of_pixels = std::max(known->of_pixels, rival.of_pixels);
    }
    put_in_order(picture, ranked);
}

/// Grids of one pitch make the same frames, with more or less room around them.
Size pitch_of(const Grid& grid, Size picture) {
    const Size shape = grid_shape(picture, grid);
    return {shape.w > 1 ? grid.cell.w + grid.spacing.x : 0, shape.h > 1 ? grid.cell.h + grid.spacing.y : 0};
}

Guess guess_from(const Candidates& candidates, std::span<const Scored> ranked, const Clues& clues) {
    const Grid whole = candidates.all[0].grid;
    const auto odds = [&](const Scored& scored) { return maths::exp(scored.score() - ranked[0].score()); };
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
    const double of_no_grid = chance_that([&](const Candidate& each) { return each.grid == whole; });
    const double of_islands = chance_that(is_islands);

    Guess guess{.verdict = Verdict::perhaps_single};
    if (of_no_grid - of_islands >= sure_of_one_picture) {
        guess.verdict = Verdict::single;
    } else if (best.grid != whole && of_pitch >= sure_of_a_grid) {
        guess.verdict = Verdict::grid;
    } else if (best.grid != whole && 1 - of_no_grid >= sure_of_some_grid) {
        guess.verdict = Verdict::some_grid;
    }
    const bool is_cut = guess.verdict == Verdict::grid || guess.verdict == Verdict::some_grid;
    guess.offers_islands = is_islands(best);
    const double of_one_frame = guess.offers_islands ? of_islands : of_no_grid - of_islands;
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
                     margin, spacing, count, series_length, is_series_end);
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
    if (!clues.is_series_end) add_look_alike(picture, candidates, clues, ranked);

    return guess_from(candidates, ranked, clues);
}

bool is_doubtful(const Guess& guess) {
    return guess.verdict != Verdict::grid && guess.verdict != Verdict::single;
}

}  // namespace celmill

#include "celmill/source/detect/signals.h"

#include <algorithm>
#include <cmath>

#include "celmill/base/limits.h"
#include "celmill/source/detect/direction.h"
#include "celmill/source/grid.h"

namespace celmill::detect {
namespace {

constexpr int widest_gap = 8;

void measure_cells(const Survey& survey, const AxisGrid& across, const AxisGrid& down, Signals& signals) {
    // A few hundred cells tell as much as a million.
    const int step = across.count * down.count / 512 | 1;
    double seen = 0;
    double to_last_drawn = 0;
    double drawn = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < across.count * down.count; i += step) {
        const auto art = static_cast<double>(
            survey.drawn_in({across.start(i % across.count), down.start(i / across.count), across.cell, down.cell}));
        ++seen;
        if (art == 0) continue;
        to_last_drawn = seen;
        ++drawn;
        sum += art;
        squares += art * art;
    }
    signals[coverage] = ratio(sum, seen * across.cell * down.cell);
    signals[opaque] = survey.opaque();
    signals[enlarged] = survey.repeated_share();
    signals[column] = across.count == 1 && down.count > 1;
    signals[blank] = drawn <= 1 && seen > 1 ? 1 : 1 - ratio(drawn, (to_last_drawn + seen) / 2);
    signals[uneven] = std::min(1.0, std::sqrt(std::max(0.0, ratio(squares * drawn, sum * sum) - 1)));
}

void measure_conventions(Size picture, const Grid& grid, Signals& signals) {
    constexpr auto screens = std::to_array<Size>({{72, 40},
                                                  {84, 48},
                                                  {96, 64},
                                                  {128, 32},
                                                  {128, 64},
                                                  {160, 128},
                                                  {160, 144},
                                                  {240, 135},
                                                  {240, 160},
                                                  {320, 180},
                                                  {320, 200},
                                                  {320, 240},
                                                  {400, 240},
                                                  {640, 360},
                                                  {640, 480},
                                                  {800, 600},
                                                  {1280, 720},
                                                  {1920, 1080}});
    const Size cell = grid.cell;
    signals[stretched] = std::min(2.0, std::abs(std::log(ratio(cell.w, cell.h))));
    signals[cell_area] = std::clamp(std::log(static_cast<double>(cell.area()) / 1024) / 2, -2.0, 2.0);
    signals[square] = cell.w == cell.h;
    signals[round_size] = (cell.w % 8 == 0) + (cell.h % 8 == 0);
    signals[gaps] = (grid.margin != 0) + (grid.spacing != 0);
    if (cell == picture) {
        signals[whole] = 1;
        signals[screen] = std::ranges::find(screens, cell) != screens.end();
        return;
    }
    for (const int side : {cell.w, cell.h}) signals[tiny] += std::max(0.0, std::log2(12.0 / side));
}

class CandidateFinder {
public:
    CandidateFinder(ImageView picture, Search search)
        : survey_(picture, search == Search::quick ? 1 << 13 : 1 << 17),
          directions_{Direction(survey_, 0), Direction(survey_, 1)},
          is_quick_(search == Search::quick) {}

    /// A picture of one colour has nothing to cut.
    bool add_whole_if_plain() {
        const auto is_plain = [&](int axis) { return std::ranges::max(survey_.lines(axis).unlike) == 0; };
        return is_plain(0) && is_plain(1) && add({survey_.picture().w(), 1}, {survey_.picture().h(), 1});
    }

    void add_exact_grids(int margin, int spacing) {
        const std::vector<AxisGrid> downs = axis_grids_of(survey_.lines(1), margin, spacing);
        if (downs.empty()) return;
        for (const AxisGrid& across : axis_grids_of(survey_.lines(0), margin, spacing)) {
            if (!is_plausible(0, across)) continue;
            for (const AxisGrid& down : downs) {
                if (!is_plausible(1, down)) continue;
                const bool is_one_cell = across.count == 1 && down.count == 1;
                const bool is_tiny = std::min(across.cell, down.cell) < 2 * least_cell;
                if (is_one_cell ? margin + spacing == 0 : !is_quick_ || !is_tiny) add(across, down);
            }
        }
    }

    void add_grid_with_left_over(Size cell) {
        const Size picture = survey_.picture().size();
        const Size shape = grid_shape(picture, {cell});
        const bool is_exact = picture.w % cell.w == 0 && picture.h % cell.h == 0;
        const bool is_known = std::ranges::find(candidates_, Grid{cell}, &Candidate::grid) != candidates_.end();
        if (is_exact || is_known || shape.area() < 2 || !grid_fits(survey_.picture(), {cell})) return;
        if (add({cell.w, shape.w}, {cell.h, shape.h})) candidates_.back().signals[left_over] = 1;
    }

    std::vector<Candidate> take() { return std::move(candidates_); }

private:
    /// Sparse art has room for thousands of fine grids with gaps, with no evidence for any.
    bool is_plausible(int axis, const AxisGrid& grid) const {
        constexpr int many_cells = 8;
        if (grid.margin + grid.spacing == 0 || grid.count < many_cells) return true;
        return grid.spacing > 0 ? directions_[axis].gutter_contact(grid) > 0.1 : grid.cell >= 4 * grid.margin;
    }

    const Signals& along(int axis, const AxisGrid& grid) {
        const auto [known, is_new] = measured_.try_emplace({axis, grid.cell, grid.margin, grid.spacing});
        if (is_new) known->second = directions_[axis].measure(grid);
        return known->second;
    }

    bool add(const AxisGrid& across, const AxisGrid& down) {
        if (std::int64_t{across.count} * down.count > limits::frames) return false;
        Candidate candidate{.grid = {{across.cell, down.cell}, across.margin, across.spacing}};
        Signals& signals = candidate.signals;
        std::ranges::transform(along(0, across), along(1, down), signals.begin(), std::plus());
        measure_cells(survey_, across, down, signals);
        measure_conventions(survey_.picture().size(), candidate.grid, signals);
        signals[touched_gaps] =
            ratio(directions_[0].gutter_contact(across) + directions_[1].gutter_contact(down), signals[split]);
        candidates_.push_back(candidate);
        return true;
    }

    Survey survey_;
    std::array<Direction, 2> directions_;
    bool is_quick_;
    std::map<std::array<int, 4>, Signals> measured_;
    std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> measure_candidates(ImageView picture, std::span<const Size> also, Search search) {
    CandidateFinder finder(picture, search);
    if (finder.add_whole_if_plain()) return finder.take();
    finder.add_exact_grids(0, 0);
    for (int gap = 1; gap <= widest_gap && search == Search::thorough; ++gap) {
        // The margins that tools make: none, as wide as the spacing, half of it, or one pixel.
        std::vector<int> margins{0, gap, gap % 2 == 0 ? gap / 2 : 0, 1, 2};
        std::ranges::sort(margins);
        margins.erase(std::unique(margins.begin(), margins.end()), margins.end());
        for (const int margin : margins) finder.add_exact_grids(margin, gap);
        finder.add_exact_grids(gap, 0);
    }
    const int short_side = std::min(picture.w(), picture.h());
    for (const int side : {short_side, 16, 32, 64}) finder.add_grid_with_left_over({side, side});
    for (const Size cell : also) finder.add_grid_with_left_over(cell);
    return finder.take();
}

}  // namespace celmill::detect

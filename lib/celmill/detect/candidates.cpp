#include "celmill/detect/candidates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "celmill/base/limits.h"
#include "celmill/base/maths.h"
#include "celmill/detect/axis_profile.h"
#include "celmill/detect/cell_signals.h"

namespace celmill::detect {
namespace {

// An axis has room for many thousand grids. The `propose_` functions choose the few that are worth measuring.

constexpr int longest_loose_cell = 400;
constexpr int widest_gap = 16;

using PromisingGrids = std::vector<std::pair<double, AxisGrid>>;

std::vector<AxisGrid> most_promising(PromisingGrids grids, std::size_t most) {
    const auto last = grids.begin() + static_cast<std::ptrdiff_t>(std::min(most, grids.size()));
    std::partial_sort(grids.begin(), last, grids.end(), std::greater());
    std::vector<AxisGrid> best;
    for (auto each = grids.begin(); each != last; ++each) best.push_back(each->second);
    return best;
}

/// The narrowest gap that every cell of that pitch has after it, if the gaps are blank.
int blank_gap_at(const Lines& lines, int margin, int pitch) {
    int gap = std::min(widest_gap + 1, pitch - least_cell);
    for (int start = margin + pitch; gap > 0 && start < lines.end; start += pitch) {
        int blank = 0;
        while (blank < gap && lines.busy[start - 1 - blank] == 0) ++blank;
        gap = blank;
    }
    return gap > widest_gap ? 0 : gap;
}

/// Whether a gap may end at that line.
bool may_follow_a_gap(const Lines& lines, int line) {
    return line >= lines.end || lines.busy[line - 1] == 0 || lines.unlike[line] == 0;
}

std::vector<int> without_repeats(std::vector<int> numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    return numbers;
}

void add_if_promising(const AxisProfile& profile, int pitch, int margin, int spacing, PromisingGrids& grids) {
    if (margin + spacing == 0 || pitch - spacing < least_cell) return;
    const Lines& lines = profile.lines();
    const std::optional<AxisGrid> grid = axis_grid(lines, pitch - spacing, margin, spacing);
    if (!grid || grid->count < 2) return;
    const auto [before, after] = gap_contact(lines, *grid);
    if (grid->is_exact ? before + after == 0 : before == 0 || after == 0) return;
    const double score = profile.quick_score(*grid) + (grid->is_exact ? before * after : 0);
    if (score > 0) grids.emplace_back(score * (0.5 + before + after) * (grid->is_exact ? 2 : 1), *grid);
}

/// Grids with no gaps that leave a blank remainder, the most promising first.
std::vector<AxisGrid> propose_padded_grids(const AxisProfile& profile) {
    constexpr int least_padded_cell = 6;
    const Lines& lines = profile.lines();
    PromisingGrids grids;
    for (int cell = least_padded_cell; cell < std::min(lines.end, longest_loose_cell); ++cell) {
        const std::optional<AxisGrid> grid = axis_grid(lines, cell, 0, 0);
        if (grid && !grid->is_exact) grids.emplace_back(profile.quick_score(*grid), *grid);
    }
    return most_promising(std::move(grids), std::has_single_bit(static_cast<unsigned>(lines.length())) ? 6 : 2);
}

/// Grids of several cells with a margin or spacing that the art comes up to, the most promising first.
std::vector<AxisGrid> propose_grids_with_gaps(const AxisProfile& profile) {
    const Lines& lines = profile.lines();
    PromisingGrids grids;
    const auto consider = [&](int pitch, int margin, int spacing) {
        add_if_promising(profile, pitch, margin, spacing, grids);
    };
    const auto consider_spacings = [&](int pitch, int margin) {
        const std::array spacings{1, 2, margin, 2 * margin, blank_gap_at(lines, margin, pitch)};
        for (const int& spacing : spacings) {
            const bool is_new = std::find(spacings.data(), &spacing, spacing) == &spacing;
            if (spacing > 0 && spacing <= widest_gap && is_new) consider(pitch, margin, spacing);
        }
    };
    const int plain_start =
        static_cast<int>(std::ranges::find_if(lines.busy, [](int busy) { return busy != 0; }) - lines.busy.begin());
    for (const int margin : without_repeats({0, 1, 2, 3, 4, 5, 8, lines.first, plain_start})) {
        if (!axis_grid(lines, lines.length() - margin, margin, 0)) continue;
        // Within a blank border, only the usual margins and the one that the art comes up to are told apart.
        if (margin > 2 && margin < lines.first) continue;
        for (int pitch = least_cell + 1; pitch < std::min(lines.end - margin, longest_loose_cell); ++pitch) {
            if (margin == lines.first) consider(pitch, margin, 0);
            if (!may_follow_a_gap(lines, margin + pitch) || !may_follow_a_gap(lines, margin + 2 * pitch)) continue;
            consider_spacings(pitch, margin);
        }
    }
    return most_promising(std::move(grids), 8);
}

/// The lengths that a lone cell after `margin` may have.
std::vector<int> propose_lone_cells(const Lines& lines, int margin) {
    return without_repeats({lines.length() - 2 * margin, lines.end - margin, lines.end - margin + (margin == 0)});
}

using AxisGrids = std::vector<AxisGrid>;

bool is_screen(Size size) {
    // clang-format off
    constexpr auto screens = std::to_array<Size>({
        {72, 40}, {84, 48}, {96, 64}, {128, 32}, {128, 64}, {160, 128}, {160, 144}, {240, 135}, {240, 160}, {240, 240},
        {256, 224}, {256, 240}, {320, 180}, {320, 200}, {320, 240}, {400, 240}, {480, 270}, {480, 320}, {640, 360},
        {640, 480}, {800, 600}, {1024, 768}, {1280, 720}, {1920, 1080}});
    // clang-format on
    return std::ranges::find(screens, size) != screens.end();
}

double stretch_of(Size size) {
    return std::min(3.0, std::abs(maths::log(ratio(size.w, size.h))));
}

/// The picture's enlargement, or as much of it as the stated gaps allow.
int zoom_for(ImageView picture, const Search& search) {
    int zoom = enlargement_of(picture);
    for (const Gap gap : {search.margin.value_or(0), search.spacing.value_or(0)})
        zoom = std::gcd(zoom, std::gcd(gap.x, gap.y));
    return zoom;
}

/// A level or a pattern is hundreds of solid tiles, most of them copies. A tile set has each tile once.
bool is_a_map(const Candidate& candidate) {
    const SheetSignals& signals = candidate.signals;
    return std::min(candidate.grid.cell.w, candidate.grid.cell.h) >= 2 * least_cell &&
           signals[sheet::drawn_cells] > maths::log(300.0) && signals[sheet::full] > 0.9 &&
           signals[sheet::repeated] - signals[sheet::flat] > 0.5;
}

class CandidateFinder {
public:
    CandidateFinder(ImageView picture, const Search& search)
        : search_(search),
          stats_(picture, {.zoom = zoom_for(picture, search), .likeness_sample = search.is_quick ? 1 << 11 : 1 << 12}),
          profiles_{AxisProfile(stats_, 0), AxisProfile(stats_, 1)} {
        const Size size = stats_.size();
        set(of_picture_, sheet::picture_area, maths::log(static_cast<double>(size.area()) / 16384) / 2);
        set(of_picture_, sheet::picture_stretched, stretch_of(size));
        set(of_picture_, sheet::picture_is_square, size.w == size.h);
        measure_components(stats_, of_picture_);
    }

    Candidates find() && {
        add_whole();
        // A picture of one colour has nothing to cut.
        if (std::ranges::max(lines(0).unlike) + std::ranges::max(lines(1).unlike) == 0) return std::move(found_);
        add_pairs(exact_axis_grids(lines(0), 0, 0), exact_axis_grids(lines(1), 0, 0));
        if (std::ranges::any_of(found_.all, is_a_map)) {
            found_.all.resize(1);
            return std::move(found_);
        }
        for (const Size cell : search_.cells) {
            if (cell.w % zoom() == 0 && cell.h % zoom() == 0) add_cell({cell.w / zoom(), cell.h / zoom()});
        }
        if (search_.is_quick) return std::move(found_);
        add_padded_grids();
        add_grids_with_gaps();
        add_tiles_with_usual_gaps();
        if (search_.margin || search_.spacing) add_stated_gaps();
        add_islands();
        return std::move(found_);
    }

private:
    struct Measured {
        AxisGrid grid;
        int index = 0;  ///< in `found_.axes`
        std::vector<int> paired_with;
    };

    const Lines& lines(int axis) const { return stats_.lines(axis); }
    int zoom() const { return stats_.zoom(); }

    AxisGrids lone_cells(int axis, int margin, int spacing) const {
        AxisGrids grids;
        for (const int cell : propose_lone_cells(lines(axis), margin)) {
            const std::optional<AxisGrid> grid = axis_grid(lines(axis), cell, margin, spacing);
            if (grid && grid->count == 1 && cell >= least_cell) grids.push_back(*grid);
        }
        return grids;
    }

    /// Pairs a grid along `axis` with the one that makes its cells square.
    void add_square(int axis, const AxisGrid& grid) {
        if (const auto other = axis_grid(lines(1 - axis), grid.cell, grid.margin, grid.spacing))
            add(axis, grid, *other);
    }

    void add_cell(Size cell) {
        const std::optional<AxisGrid> across = axis_grid(lines(0), cell.w, 0, 0);
        const std::optional<AxisGrid> down = axis_grid(lines(1), cell.h, 0, 0);
        if (across && down) add(0, *across, *down);
    }

    void add_padded_grids() {
        std::array<AxisGrids, 2> grids;
        for (const int axis : {0, 1}) {
            grids[axis] = propose_padded_grids(profiles_[axis]);
            const AxisGrids lone = lone_cells(axis, 0, 0);
            grids[axis].insert(grids[axis].end(), lone.begin(), lone.end());
            for (const AxisGrid& exact : exact_axis_grids(lines(axis), 0, 0)) {
                if (exact.cell < 2 * least_cell) break;
                add_square(axis, exact);
                if (exact.count == 1 || profiles_[axis].quick_score(exact) > 0) grids[axis].push_back(exact);
            }
            for (const AxisGrid& grid : grids[axis]) add_square(axis, grid);
        }
        add_pairs(grids[0], grids[1]);
        for (const int side : {16, 32, 64}) add_cell({side, side});
    }

    void add_grids_with_gaps() {
        constexpr std::size_t most_with_other_gaps = 2;
        const std::array proposed{propose_grids_with_gaps(profiles_[0]), propose_grids_with_gaps(profiles_[1])};
        for (const int axis : {0, 1}) {
            const AxisGrids& others = proposed[1 - axis];
            for (std::size_t i = 0; i < proposed[axis].size(); ++i) {
                const AxisGrid& grid = proposed[axis][i];
                add_square(axis, grid);
                add_each(axis, grid, lone_cells(1 - axis, grid.margin, grid.spacing));
                for (std::size_t k = 0; k < others.size(); ++k) {
                    const bool has_same_gaps = others[k].margin == grid.margin && others[k].spacing == grid.spacing;
                    if (has_same_gaps || std::max(i, k) < most_with_other_gaps) add(axis, grid, others[k]);
                }
                if (grid.is_exact) add_each(axis, grid, promising_exact_grids(1 - axis, grid.margin, grid.spacing));
                if (i >= most_with_other_gaps) continue;
                add_each(axis, grid, lone_cells(1 - axis, lines(1 - axis).first, grid.spacing));
                add_each(axis, grid, lone_cells(1 - axis, 0, grid.spacing));
                add_each(axis, grid, promising_exact_grids(1 - axis, 0, 0));
            }
        }
    }

    /// Their art may keep clear of the gaps, which only the picture's size then shows.
    void add_tiles_with_usual_gaps() {
        for (const auto& [margin, spacing] : {std::pair{0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}, {2, 4}}) {
            for (const AxisGrid& across : exact_axis_grids(lines(0), margin, spacing)) {
                const std::optional<AxisGrid> down = axis_grid(lines(1), across.cell, margin, spacing);
                if (across.cell % 8 == 0 && down && down->is_exact) add(0, across, *down);
            }
        }
    }

    AxisGrids promising_exact_grids(int axis, int margin, int spacing) const {
        AxisGrids grids = exact_axis_grids(lines(axis), margin, spacing);
        std::erase_if(grids, [&](const AxisGrid& grid) { return profiles_[axis].quick_score(grid) < 0.5; });
        return grids;
    }

    void add_stated_gaps() {
        constexpr int widest_unstated = 8;
        for (int other = 0; other <= (search_.margin && search_.spacing ? 0 : widest_unstated); ++other) {
            const Gap margin = search_.margin.value_or(other * zoom());
            const Gap spacing = search_.spacing.value_or(other * zoom());
            add_pairs(exact_axis_grids(lines(0), margin.x / zoom(), spacing.x / zoom()),
                      exact_axis_grids(lines(1), margin.y / zoom(), spacing.y / zoom()));
        }
    }

    void add_pairs(const AxisGrids& acrosses, const AxisGrids& downs) {
        for (const AxisGrid& across : acrosses) add_each(0, across, downs);
    }

    void add_each(int axis, const AxisGrid& grid, const AxisGrids& others) {
        for (const AxisGrid& other : others) add(axis, grid, other);
    }

    /// `grid` is along `axis`, and `other` along the other one.
    void add(int axis, const AxisGrid& grid, const AxisGrid& other) {
        const AxisGrid& across = axis == 0 ? grid : other;
        const AxisGrid& down = axis == 0 ? other : grid;
        const Size room{stats_.size().w / across.pitch(), stats_.size().h / down.pitch()};
        const bool is_plain = across.is_exact && down.is_exact && !across.has_gaps() && !down.has_gaps();
        if (across.count * down.count == 1 && (!is_plain || room.area() == 1)) return;
        if (search_.is_quick && std::min(across.cell, down.cell) * zoom() < 2 * least_cell) return;
        if (is_plausible({across.cell, down.cell}, room)) add_measured(across, down);
    }

    /// `room` is how many such cells fit across and down.
    bool is_plausible(Size cell, Size room) const {
        const auto [shorter, longer] = std::minmax(cell.w, cell.h);
        // Only a tile set has thousands of cells, and they are neither fragments nor nearly all blank.
        if (room.area() > 1024) {
            return room.area() <= limits::frames && shorter == longer && shorter >= 2 * least_cell &&
                   20 * stats_.drawn_in(stats_.art()) > stats_.size().area();
        }
        // Long, thin cells are found only in a strip.
        return std::min(room.w, room.h) <= 1 || longer <= (room.area() > 128 ? 2 : 4) * shorter;
    }

    void add_whole() {
        const Size size = stats_.size();
        add_measured({size.w, 0, 0, 1, true}, {size.h, 0, 0, 1, true});
        set(found_.all[0].signals, sheet::whole, 1);
        set(found_.all[0].signals, sheet::screen, is_screen(size) || is_screen(found_.all[0].grid.cell));
    }

    void add_islands() {
        if (stats_.components().size() < 2) return;
        Candidate islands = found_.all[0];
        set(islands.signals, sheet::whole, 0);
        set(islands.signals, sheet::islands, 1);
        found_.all.push_back(islands);
    }

    Measured& measured(int axis, const AxisGrid& grid) {
        const auto known = std::ranges::find(measured_[axis], grid, &Measured::grid);
        if (known != measured_[axis].end()) return *known;
        found_.axes.push_back(profiles_[axis].measure(grid));
        return measured_[axis].emplace_back(Measured{grid, count_of(found_.axes) - 1});
    }

    void add_measured(const AxisGrid& across, const AxisGrid& down) {
        Measured& first = measured(0, across);
        const std::array axes{first.index, measured(1, down).index};
        if (std::ranges::count(first.paired_with, axes[1]) > 0) return;
        first.paired_with.push_back(axes[1]);
        const int z = zoom();
        const Grid grid{{across.cell * z, down.cell * z},
                        {across.margin * z, down.margin * z},
                        {across.spacing * z, down.spacing * z}};
        SheetSignals& signals = found_.all.emplace_back(Candidate{grid, axes, of_picture_}).signals;
        measure_cells(stats_, across, down, signals);
        set(signals, sheet::cell_area, maths::log(across.cell / 32.0 * down.cell / 32) / 2);
        set(signals, sheet::square, across.cell == down.cell);
        set(signals, sheet::stretched, stretch_of(grid.cell));
        set(signals, sheet::tall, down.cell > across.cell);
        set(signals, sheet::row, across.count > 1 && down.count == 1);
        set(signals, sheet::column, across.count == 1 && down.count > 1);
        set(signals, sheet::gaps, across.has_gaps() || down.has_gaps());
        set(signals, sheet::gaps_differ, (across.margin != down.margin) + (across.spacing != down.spacing));
        set(signals, sheet::one_left_over, across.is_exact != down.is_exact);
    }

    const Search& search_;
    SheetStats stats_;
    std::array<AxisProfile, 2> profiles_;
    SheetSignals of_picture_{};
    std::array<std::vector<Measured>, 2> measured_;
    Candidates found_;
};

}  // namespace

Candidates measure_candidates(ImageView picture, const Search& search) {
    return CandidateFinder(picture, search).find();
}

}  // namespace celmill::detect

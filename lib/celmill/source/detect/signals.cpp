#include "celmill/source/detect/signals.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "celmill/base/limits.h"
#include "celmill/source/grid.h"

namespace celmill::detect {
namespace {

constexpr int least_cell = 4;
constexpr int widest_gap = 8;

/// A grid in one direction.
struct Ruling {
    int cell = 0;
    int count = 0;
    int margin = 0;
    int spacing = 0;

    int pitch() const { return cell + spacing; }
    int start(int index) const { return margin + index * pitch(); }
};

double ratio(double part, double total) {
    return total > 0 ? part / total : 0;
}

/// Whether the lines from `begin` to `end` are gutter: each of one colour, or a copy of the cell's edge beside it.
bool is_gutter(const Lines& lines, int begin, int end) {
    for (int line = begin; line < end; ++line) {
        const bool is_copy = (line == begin && line > 0 && lines.unlike[line] == 0) ||
                             (line == end - 1 && end < lines.length() && lines.unlike[end] == 0);
        if (lines.busy[line] != 0 && !is_copy) return false;
    }
    return true;
}

std::vector<Ruling> rulings_of(const Lines& lines, int margin, int spacing) {
    const int length = lines.length();
    const int room = length - 2 * margin + spacing;
    std::vector<Ruling> rulings;
    if (room <= spacing || !is_gutter(lines, 0, margin) || !is_gutter(lines, length - margin, length)) return rulings;
    for (int count = 1; count == 1 || room / count - spacing >= least_cell; ++count) {
        const Ruling ruling{room / count - spacing, count, margin, spacing};
        bool fits = room % count == 0;
        for (int i = 1; fits && i < count; ++i) fits = is_gutter(lines, ruling.start(i) - spacing, ruling.start(i));
        if (fits) rulings.push_back(ruling);
    }
    return rulings;
}

/// The share of a profile's variation that repeats at `pitch`, beyond what chance gives.
double repeating_share(std::span<const int> profile, int pitch) {
    const int repeats = count_of(profile) / pitch;
    if (repeats < 2) return 0;
    profile = profile.first(static_cast<std::size_t>(repeats) * pitch);
    const double mean = std::accumulate(profile.begin(), profile.end(), 0.0) / count_of(profile);
    double total = 0;
    double repeating = 0;
    for (int phase = 0; phase < pitch; ++phase) {
        double sum = 0;
        for (int i = phase; i < count_of(profile); i += pitch) {
            sum += profile[i] - mean;
            total += (profile[i] - mean) * (profile[i] - mean);
        }
        repeating += sum * sum / repeats;
    }
    return std::max(0.0, (ratio(repeating, total) * repeats - 1) / (repeats - 1));
}

/// Judges the rulings of one direction.
class Direction {
public:
    Direction(Survey& survey, int axis) : survey_(survey), axis_(axis), lines_(survey.lines(axis)) {
        const auto has_ink = [](int ink) { return ink > 0; };
        first_ = static_cast<int>(std::ranges::find_if(lines_.ink, has_ink) - lines_.ink.begin());
        end_ = static_cast<int>(lines_.ink.rend() - std::find_if(lines_.ink.rbegin(), lines_.ink.rend(), has_ink));
        int crossing = 0;
        for (int line = first_ + 1; line < end_; ++line) {
            crossing += lines_.joined[line] > 0;
            usual_cut_ += lines_.joined[line];
            changes_.push_back(change_at(line));
        }
        usual_cut_ = ratio(usual_cut_, crossing);
        clean_share_ = (count_of(changes_) - crossing + 0.5) / (count_of(changes_) + 1);
        std::ranges::sort(changes_);
    }

    Signals measure(const Ruling& ruling) {
        Signals signals{};
        measure_finer(ruling, signals);
        measure_inside(ruling, signals);
        if (ruling.count > 1) {
            signals[split] = 1;
            signals[cells] = std::log(ruling.count);
            measure_boundaries(ruling, signals);
            measure_repeats(ruling, signals);
        }
        return signals;
    }

    /// How closely the cells press on their gutters, from 0 to 1. Blank gutters with room to spare prove nothing.
    double snugness(const Ruling& ruling) const {
        double snug = 0;
        for (int i = 1; i < ruling.count; ++i) {
            const int end = ruling.start(i) - ruling.spacing;
            snug += (lines_.unlike[end] > 0 || lines_.ink[end] > 0) +
                    (lines_.unlike[ruling.start(i)] > 0 || lines_.ink[ruling.start(i) - 1] > 0);
        }
        return ruling.spacing > 0 ? ratio(snug, 2 * (ruling.count - 1)) : 0;
    }

private:
    /// How little the art carries on across a line, from 0 to 1.
    double change_at(int line) const {
        return 1 - ratio(lines_.joined[line] - lines_.changed[line], std::max(lines_.ink[line], lines_.ink[line - 1]));
    }

    void measure_boundaries(const Ruling& ruling, Signals& signals) const {
        double inside = 0;
        double crossing = 0;
        double crossed = 0;
        double ranks = 0;
        for (int i = 1; i < ruling.count; ++i) {
            const int line = ruling.start(i);
            if (line <= first_ || line >= end_) continue;
            const int joined =
                ruling.spacing > 0 && lines_.busy[line - 1] == 0 ? 0 : lines_.joined[line - ruling.spacing / 2];
            const auto [below, above] = std::ranges::equal_range(changes_, change_at(line - ruling.spacing / 2));
            ++inside;
            crossing += joined > 0;
            crossed += joined;
            ranks += static_cast<double>((below - changes_.begin()) + (above - changes_.begin())) /
                         (2.0 * count_of(changes_)) -
                     0.5;
        }
        signals[cut] = std::min(1.0, ratio(crossed, inside * usual_cut_));
        signals[touched] = ratio(crossing, inside);
        signals[clean_luck] = std::log1p(std::max(
            0.0, (inside - crossing - inside * clean_share_) * ratio(-std::log(clean_share_), 1 - clean_share_)));
        signals[seam] = std::asinh(ranks * std::sqrt(ratio(12, inside)));
    }

    double rhythm_at(int pitch) {
        const auto [known, is_new] = rhythms_.try_emplace(pitch, 0.0);
        if (is_new) known->second = (repeating_share(lines_.ink, pitch) + repeating_share(lines_.busy, pitch)) / 2;
        return known->second;
    }

    double peak_at(int pitch) {
        const auto alike = [&](int shift) { return survey_.likeness(axis_, shift); };
        const int out_of_step = std::max(1, pitch / 4);
        return alike(pitch) - (alike(pitch - out_of_step) + alike(pitch + out_of_step)) / 2;
    }

    void measure_repeats(const Ruling& ruling, Signals& signals) {
        const int pitch = ruling.pitch();
        const auto alike = [&](int shift) { return survey_.likeness(axis_, shift); };
        signals[likeness] = alike(pitch);
        signals[peak] = peak_at(pitch);
        signals[rhythm] = rhythm_at(pitch);
        signals[seam_rhythm] = repeating_share(lines_.unlike, pitch);
        signals[long_rhythm] = rhythm_at(pitch) * std::log(ruling.count);
        for (int factor = 2; factor <= 4 && 2 * factor <= ruling.count; ++factor) {
            signals[coarser] = std::max(signals[coarser], alike(factor * pitch) - alike(pitch));
        }
    }

    void measure_finer(const Ruling& ruling, Signals& signals) {
        for (int factor = 2; ruling.pitch() / factor >= least_cell; ++factor) {
            if (ruling.pitch() % factor != 0) continue;
            const int pitch = ruling.pitch() / factor;
            signals[finer] = std::max(signals[finer], rhythm_at(pitch));
            signals[finer_likeness] = std::max(signals[finer_likeness], peak_at(pitch));
            double within_art = 0;
            double clean = 0;
            for (int line = ruling.margin + pitch; line < end_; line += pitch) {
                if (line <= first_ || (line - ruling.margin) % ruling.pitch() == 0) continue;
                ++within_art;
                clean += lines_.joined[line] == 0;
            }
            signals[finer_clean] = std::max(signals[finer_clean], ratio(clean, within_art));
        }
    }

    void measure_inside(const Ruling& ruling, Signals& signals) const {
        double total = 0;
        double mirrored = 0;
        double at_edges = 0;
        double places = 0;
        double squared_places = 0;
        double middle = 0;
        double apart = 0;
        for (int i = 0; i < ruling.count; ++i) {
            double in_cell = 0;
            double place = 0;
            double piece = 0;
            double largest_piece = 0;
            for (int offset = 0; offset < ruling.cell; ++offset) {
                const int ink = lines_.ink[ruling.start(i) + offset];
                in_cell += ink;
                place += ink * (offset + 0.5) / ruling.cell;
                mirrored += std::min(ink, lines_.ink[ruling.start(i) + ruling.cell - 1 - offset]);
                middle += ink * (1 - 2 * std::abs((2.0 * offset + 1) / ruling.cell - 1));
                piece = ink == 0 ? 0 : piece + ink;
                largest_piece = std::max(largest_piece, piece);
            }
            total += in_cell;
            at_edges += lines_.ink[ruling.start(i)] + lines_.ink[ruling.start(i) + ruling.cell - 1];
            places += place;
            squared_places += ratio(place * place, in_cell);
            apart += in_cell - largest_piece;
        }
        signals[drift] = 4 * std::sqrt(std::max(0.0, ratio(squared_places - ratio(places * places, total), total)));
        signals[balanced] = ratio(mirrored, total);
        signals[reach] = std::min(1.5, ratio(at_edges * ruling.cell / 2, total));
        signals[centred] = ratio(middle, total);
        signals[pieces] = ratio(apart, total);
    }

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

void measure_cells(const Survey& survey, const Ruling& across, const Ruling& down, Signals& signals) {
    // A few hundred cells tell as much as a million.
    const int step = across.count * down.count / 512 | 1;
    double seen = 0;
    double to_last_drawn = 0;
    double drawn = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < across.count * down.count; i += step) {
        const auto ink = static_cast<double>(
            survey.ink_in({across.start(i % across.count), down.start(i / across.count), across.cell, down.cell}));
        ++seen;
        if (ink == 0) continue;
        to_last_drawn = seen;
        ++drawn;
        sum += ink;
        squares += ink * ink;
    }
    signals[coverage] = ratio(sum, seen * across.cell * down.cell);
    signals[opaque] = survey.opaque();
    signals[enlarged] = survey.repeated_share();
    signals[column] = across.count == 1 && down.count > 1;
    signals[blank] = drawn <= 1 && seen > 1 ? 1 : 1 - ratio(drawn, (to_last_drawn + seen) / 2);
    signals[uneven] = std::min(1.0, std::sqrt(std::max(0.0, ratio(squares * drawn, sum * sum) - 1)));
}

void measure_habits(Size picture, const Grid& grid, Signals& signals) {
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
    signals[gaps] = (grid.margin > 0) + (grid.spacing > 0);
    if (cell == picture) {
        signals[whole] = 1;
        signals[screen] = std::ranges::find(screens, cell) != screens.end();
        return;
    }
    for (const int side : {cell.w, cell.h}) signals[tiny] += std::max(0.0, std::log2(12.0 / side));
}

class Judge {
public:
    Judge(ImageView picture, Search search)
        : survey_(picture, search == Search::quick ? 1 << 13 : 1 << 17),
          directions_{Direction(survey_, 0), Direction(survey_, 1)},
          is_quick_(search == Search::quick) {}

    /// A picture of one colour has nothing to cut.
    bool add_whole_if_plain() {
        const auto is_plain = [&](int axis) { return std::ranges::max(survey_.lines(axis).unlike) == 0; };
        return is_plain(0) && is_plain(1) && add({survey_.picture().w(), 1}, {survey_.picture().h(), 1});
    }

    void add_exact_grids(int margin, int spacing) {
        const std::vector<Ruling> downs = rulings_of(survey_.lines(1), margin, spacing);
        if (downs.empty()) return;
        for (const Ruling& across : rulings_of(survey_.lines(0), margin, spacing)) {
            if (!may_hold(0, across)) continue;
            for (const Ruling& down : downs) {
                if (!may_hold(1, down)) continue;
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
    /// Sparse art has room for thousands of fine grids with gaps, which nothing in it speaks for.
    bool may_hold(int axis, const Ruling& ruling) const {
        constexpr int many_cells = 8;
        if (ruling.margin + ruling.spacing == 0 || ruling.count < many_cells) return true;
        return ruling.spacing > 0 ? directions_[axis].snugness(ruling) > 0.1 : ruling.cell >= 4 * ruling.margin;
    }

    const Signals& along(int axis, const Ruling& ruling) {
        const auto [known, is_new] = measured_.try_emplace({axis, ruling.cell, ruling.margin, ruling.spacing});
        if (is_new) known->second = directions_[axis].measure(ruling);
        return known->second;
    }

    bool add(const Ruling& across, const Ruling& down) {
        if (std::int64_t{across.count} * down.count > limits::frames) return false;
        Candidate candidate{.grid = {{across.cell, down.cell}, across.margin, across.spacing}};
        Signals& signals = candidate.signals;
        std::ranges::transform(along(0, across), along(1, down), signals.begin(), std::plus());
        measure_cells(survey_, across, down, signals);
        measure_habits(survey_.picture().size(), candidate.grid, signals);
        signals[snug_gaps] = ratio(directions_[0].snugness(across) + directions_[1].snugness(down), signals[split]);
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
    Judge judge(picture, search);
    if (judge.add_whole_if_plain()) return judge.take();
    judge.add_exact_grids(0, 0);
    for (int gap = 1; gap <= widest_gap && search == Search::thorough; ++gap) {
        // The margins that tools make: none, as wide as the spacing, half of it, or one pixel.
        std::vector<int> margins{0, gap, gap % 2 == 0 ? gap / 2 : 0, 1, 2};
        std::ranges::sort(margins);
        margins.erase(std::unique(margins.begin(), margins.end()), margins.end());
        for (const int margin : margins) judge.add_exact_grids(margin, gap);
        judge.add_exact_grids(gap, 0);
    }
    const int short_side = std::min(picture.w(), picture.h());
    for (const int side : {short_side, 16, 32, 64}) judge.add_grid_with_left_over({side, side});
    for (const Size cell : also) judge.add_grid_with_left_over(cell);
    return judge.take();
}

}  // namespace celmill::detect

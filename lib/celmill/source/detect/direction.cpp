#include "celmill/source/detect/direction.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace celmill::detect {
namespace {

/// Whether the lines from `begin` to `end` are gutter: each of one colour, or a copy of the cell's edge beside it.
bool is_gutter(const Lines& lines, int begin, int end) {
    for (int line = begin; line < end; ++line) {
        const bool is_copy = (line == begin && line > 0 && lines.unlike[line] == 0) ||
                             (line == end - 1 && end < lines.length() && lines.unlike[end] == 0);
        if (lines.busy[line] != 0 && !is_copy) return false;
    }
    return true;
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

}  // namespace

std::vector<AxisGrid> axis_grids_of(const Lines& lines, int margin, int spacing) {
    const int length = lines.length();
    const int room = length - 2 * margin + spacing;
    std::vector<AxisGrid> grids;
    if (room <= spacing || !is_gutter(lines, 0, margin) || !is_gutter(lines, length - margin, length)) return grids;
    for (int count = 1; count == 1 || room / count - spacing >= least_cell; ++count) {
        const AxisGrid grid{room / count - spacing, count, margin, spacing};
        bool fits = room % count == 0;
        for (int i = 1; fits && i < count; ++i) fits = is_gutter(lines, grid.start(i) - spacing, grid.start(i));
        if (fits) grids.push_back(grid);
    }
    return grids;
}

Direction::Direction(Survey& survey, int axis) : survey_(survey), axis_(axis), lines_(survey.lines(axis)) {
    const auto has_art = [](int drawn) { return drawn > 0; };
    first_ = static_cast<int>(std::ranges::find_if(lines_.drawn, has_art) - lines_.drawn.begin());
    end_ = static_cast<int>(lines_.drawn.rend() - std::find_if(lines_.drawn.rbegin(), lines_.drawn.rend(), has_art));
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

Signals Direction::measure(const AxisGrid& grid) {
    Signals signals{};
    measure_finer(grid, signals);
    measure_inside(grid, signals);
    if (grid.count > 1) {
        signals[split] = 1;
        signals[cells] = std::log(grid.count);
        measure_boundaries(grid, signals);
        measure_repeats(grid, signals);
    }
    return signals;
}

double Direction::gutter_contact(const AxisGrid& grid) const {
    double touching = 0;
    for (int i = 1; i < grid.count; ++i) {
        const int end = grid.start(i) - grid.spacing;
        touching += (lines_.unlike[end] > 0 || lines_.drawn[end] > 0) +
                    (lines_.unlike[grid.start(i)] > 0 || lines_.drawn[grid.start(i) - 1] > 0);
    }
    return grid.spacing > 0 ? ratio(touching, 2 * (grid.count - 1)) : 0;
}

double Direction::change_at(int line) const {
    return 1 - ratio(lines_.joined[line] - lines_.changed[line], std::max(lines_.drawn[line], lines_.drawn[line - 1]));
}

void Direction::measure_boundaries(const AxisGrid& grid, Signals& signals) const {
    double inside = 0;
    double crossing = 0;
    double crossed = 0;
    double ranks = 0;
    for (int i = 1; i < grid.count; ++i) {
        const int line = grid.start(i);
        if (line <= first_ || line >= end_) continue;
        const int joined = grid.spacing > 0 && lines_.busy[line - 1] == 0 ? 0 : lines_.joined[line - grid.spacing / 2];
        const auto [below, above] = std::ranges::equal_range(changes_, change_at(line - grid.spacing / 2));
        ++inside;
        crossing += joined > 0;
        crossed += joined;
        ranks +=
            static_cast<double>((below - changes_.begin()) + (above - changes_.begin())) / (2.0 * count_of(changes_)) -
            0.5;
    }
    signals[cut] = std::min(1.0, ratio(crossed, inside * usual_cut_));
    signals[touched] = ratio(crossing, inside);
    signals[clean_odds] = std::log1p(
        std::max(0.0, (inside - crossing - inside * clean_share_) * ratio(-std::log(clean_share_), 1 - clean_share_)));
    signals[seam] = std::asinh(ranks * std::sqrt(ratio(12, inside)));
}

double Direction::rhythm_at(int pitch) {
    const auto [known, is_new] = rhythms_.try_emplace(pitch, 0.0);
    if (is_new) known->second = (repeating_share(lines_.drawn, pitch) + repeating_share(lines_.busy, pitch)) / 2;
    return known->second;
}

double Direction::peak_at(int pitch) {
    const auto alike = [&](int shift) { return survey_.likeness(axis_, shift); };
    const int out_of_step = std::max(1, pitch / 4);
    return alike(pitch) - (alike(pitch - out_of_step) + alike(pitch + out_of_step)) / 2;
}

void Direction::measure_repeats(const AxisGrid& grid, Signals& signals) {
    const int pitch = grid.pitch();
    const auto alike = [&](int shift) { return survey_.likeness(axis_, shift); };
    signals[likeness] = alike(pitch);
    signals[peak] = peak_at(pitch);
    signals[rhythm] = rhythm_at(pitch);
    signals[seam_rhythm] = repeating_share(lines_.unlike, pitch);
    signals[long_rhythm] = rhythm_at(pitch) * std::log(grid.count);
    for (int factor = 2; factor <= 4 && 2 * factor <= grid.count; ++factor) {
        signals[coarser] = std::max(signals[coarser], alike(factor * pitch) - alike(pitch));
    }
}

void Direction::measure_finer(const AxisGrid& grid, Signals& signals) {
    for (int factor = 2; grid.pitch() / factor >= least_cell; ++factor) {
        if (grid.pitch() % factor != 0) continue;
        const int pitch = grid.pitch() / factor;
        signals[finer] = std::max(signals[finer], rhythm_at(pitch));
        signals[finer_likeness] = std::max(signals[finer_likeness], peak_at(pitch));
        double within_art = 0;
        double clean = 0;
        for (int line = grid.margin + pitch; line < end_; line += pitch) {
            if (line <= first_ || (line - grid.margin) % grid.pitch() == 0) continue;
            ++within_art;
            clean += lines_.joined[line] == 0;
        }
        signals[finer_clean] = std::max(signals[finer_clean], ratio(clean, within_art));
    }
}

void Direction::measure_inside(const AxisGrid& grid, Signals& signals) const {
    double total = 0;
    double mirrored = 0;
    double at_edges = 0;
    double places = 0;
    double squared_places = 0;
    double middle = 0;
    double apart = 0;
    for (int i = 0; i < grid.count; ++i) {
        double in_cell = 0;
        double place = 0;
        double piece = 0;
        double largest_piece = 0;
        for (int offset = 0; offset < grid.cell; ++offset) {
            const int drawn = lines_.drawn[grid.start(i) + offset];
            in_cell += drawn;
            place += drawn * (offset + 0.5) / grid.cell;
            mirrored += std::min(drawn, lines_.drawn[grid.start(i) + grid.cell - 1 - offset]);
            middle += drawn * (1 - 2 * std::abs((2.0 * offset + 1) / grid.cell - 1));
            piece = drawn == 0 ? 0 : piece + drawn;
            largest_piece = std::max(largest_piece, piece);
        }
        total += in_cell;
        at_edges += lines_.drawn[grid.start(i)] + lines_.drawn[grid.start(i) + grid.cell - 1];
        places += place;
        squared_places += ratio(place * place, in_cell);
        apart += in_cell - largest_piece;
    }
    signals[drift] = 4 * std::sqrt(std::max(0.0, ratio(squared_places - ratio(places * places, total), total)));
    signals[balanced] = ratio(mirrored, total);
    signals[reach] = std::min(1.5, ratio(at_edges * grid.cell / 2, total));
    signals[centred] = ratio(middle, total);
    signals[pieces] = ratio(apart, total);
}

}  // namespace celmill::detect

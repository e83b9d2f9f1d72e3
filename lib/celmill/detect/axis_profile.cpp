#include "celmill/detect/axis_profile.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "celmill/base/maths.h"
#include "celmill/detect/cell_signals.h"
#include "celmill/detect/signals.h"

namespace celmill::detect {
namespace {

/// Whether the lines from `begin` to `end` are gutter: each of one colour, or a copy of the cell's edge beside it.
bool is_gutter(const Lines& lines, int begin, int end) {
    while (begin < end && begin > 0 && lines.unlike[begin] == 0) ++begin;
    while (begin < end && end < lines.length() && lines.unlike[end] == 0) --end;
    return std::all_of(lines.busy.begin() + begin, lines.busy.begin() + end, [](int busy) { return busy == 0; });
}

/// The share of a profile's variation that repeats at `pitch`, beyond what chance gives.
double repeating_share(std::span<const int> profile, int pitch) {
    const int repeats = count_of(profile) / pitch;
    if (repeats < 2) return 0;
    const std::int64_t count = std::int64_t{repeats} * pitch;
    std::int64_t sum = 0;
    std::int64_t squares = 0;
    std::int64_t repeating = 0;
    for (int phase = 0; phase < pitch; ++phase) {
        std::int64_t in_phase = 0;
        for (int i = phase; i < count; i += pitch) {
            in_phase += profile[i];
            squares += std::int64_t{profile[i]} * profile[i];
        }
        sum += in_phase;
        repeating += in_phase * in_phase;
    }
    const double of_mean = static_cast<double>(sum) * static_cast<double>(sum) / static_cast<double>(count);
    const double share =
        ratio(static_cast<double>(repeating) / repeats - of_mean, static_cast<double>(squares) - of_mean);
    return std::max(0.0, (share * repeats - 1) / (repeats - 1));
}

/// The lines of the whole cells that the art takes.
std::span<const int> up_to_the_art_end(const Lines& lines, const std::vector<int>& profile, int pitch) {
    return std::span(profile).first(std::min(lines.length(), divide_up(lines.end, pitch) * pitch));
}

bool is_power_of_two(int number) {
    return std::has_single_bit(static_cast<unsigned>(number));
}

}  // namespace

std::optional<AxisGrid> axis_grid(const Lines& lines, int cell, int margin, int spacing) {
    const int length = lines.length();
    if (cell < 1 || margin + cell > length) return std::nullopt;
    AxisGrid grid{cell, margin, spacing};
    grid.count = std::max(1, divide_up(lines.end - 2 * margin + spacing, grid.pitch()));
    const auto end = [&] { return grid.start(grid.count) - spacing; };
    if (end() < lines.end && !is_gutter(lines, end(), lines.end)) ++grid.count;
    if (end() > length) return std::nullopt;
    for (int i = 1; spacing > 0 && i < grid.count; ++i) {
        if (!is_gutter(lines, grid.start(i) - spacing, grid.start(i))) return std::nullopt;
    }
    if (!is_gutter(lines, 0, margin)) return std::nullopt;
    // After the last cell there may be the margin, the spacing or nothing.
    const int rest = (length - margin - cell) % grid.pitch();
    grid.is_exact = rest == 0 || rest == margin || rest == spacing;
    return grid;
}

std::vector<AxisGrid> exact_axis_grids(const Lines& lines, int margin, int spacing) {
    const int room = lines.length() - 2 * margin + spacing;
    std::vector<AxisGrid> grids;
    for (int count = 1; count == 1 || room >= count * (least_cell + spacing); ++count) {
        if (room % count != 0) continue;
        if (const auto grid = axis_grid(lines, room / count - spacing, margin, spacing)) grids.push_back(*grid);
    }
    return grids;
}

std::array<double, 2> gap_contact(const Lines& lines, const AxisGrid& grid) {
    int before = 0;
    int after = 0;
    const auto is_met = [&](int line, int in_gap) {
        return line == 0 || line == lines.length() ? lines.drawn[std::max(0, line - 1)] > 0
                                                   : lines.unlike[line] > 0 || lines.drawn[in_gap] > 0;
    };
    for (int i = 0; i < grid.count; ++i) {
        before += is_met(grid.start(i), grid.start(i) - 1);
        after += is_met(grid.start(i) + grid.cell, grid.start(i) + grid.cell);
    }
    return {ratio(before, grid.count), ratio(after, grid.count)};
}

AxisProfile::LineScores AxisProfile::line_scores(const auto& amount_at) const {
    LineScores scores{std::vector<float>(lines_.length()), std::vector<float>(lines_.length())};
    // Amounts are not negative, so their bits sort as they do.
    std::vector<std::uint64_t> sorted;
    sorted.reserve(lines_.length());
    for (int line = lines_.first + 1; line < lines_.end; ++line) {
        scores.amounts[line] = static_cast<float>(amount_at(line));
        scores.total += scores.amounts[line];
        sorted.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(scores.amounts[line])} << 32 | line);
    }
    // Most lines score nothing, and need no sorting.
    std::ranges::sort(std::ranges::partition(sorted, [](std::uint64_t each) { return each >> 32 == 0; }));
    for (int begin = 0, end = 0; begin < count_of(sorted); begin = end) {
        while (end < count_of(sorted) && sorted[end] >> 32 == sorted[begin] >> 32) ++end;
        const auto rank = static_cast<float>(ratio(begin + end, count_of(sorted)) - 1);
        for (int i = begin; i < end; ++i) scores.ranks[static_cast<std::uint32_t>(sorted[i])] = rank;
    }
    return scores;
}

AxisProfile::AxisProfile(SheetStats& stats, int axis)
    : stats_(stats), axis_(axis), lines_(stats.lines(axis)), rhythms_(lines_.length() + 1, -1) {
    const Lines& lines = lines_;
    breaks_ = line_scores([&](int line) {
        return 1 - ratio(lines.joined[line] - lines.changed[line], std::max(lines.drawn[line], lines.drawn[line - 1]));
    });
    const auto above_neighbours = [&](const std::vector<int>& amounts, int line) {
        const int next = line + 1 < lines.length() ? amounts[line + 1] : 0;
        return std::max(0.0, amounts[line] - (amounts[line - 1] + next) / 2.0);
    };
    seams_ = line_scores([&](int line) { return above_neighbours(lines.contrast, line); });
    edges_ = line_scores([&](int line) { return lines.straight[line]; });
    measure_picture();
}

void AxisProfile::measure_picture() {
    int crossing = 0;
    int copies = 0;
    double changes = 0;
    for (int line = lines_.first + 1; line < lines_.end; ++line) {
        crossing += lines_.joined[line] > 0;
        usual_cut_ += lines_.joined[line];
        copies += lines_.drawn[line] > 0 && lines_.unlike[line] == 0;
        changes += lines_.changed[line];
    }
    const int inner = std::max(0, lines_.end - lines_.first - 1);
    const Rect art = stats_.art();
    set(of_picture_, axis::detail, ratio(changes, usual_cut_));
    usual_cut_ = ratio(usual_cut_, crossing);
    clean_share_ = (inner - crossing + 0.5) / (inner + 1);
    set(of_picture_, axis::is_down, axis_);
    set(of_picture_, axis::length, maths::log(lines_.length() / 128.0));
    set(of_picture_, axis::length_is_power_of_two, is_power_of_two(lines_.length()));
    set(of_picture_, axis::clean_lines, std::sqrt(ratio(inner - crossing, inner)));
    set(of_picture_, axis::copied_lines, ratio(copies, crossing + 1));
    set(of_picture_, axis::density,
        ratio(static_cast<double>(stats_.drawn_in(art)), static_cast<double>(art.size().area())));
    set(of_picture_, axis::opaque, stats_.opaque());
}

double AxisProfile::quick_score(const AxisGrid& grid) const {
    double sum = 0;
    int count = 0;
    for (int i = 1; i < grid.count; ++i) {
        const int line = grid.start(i) - grid.spacing / 2;
        if (!is_within_art(line)) continue;
        ++count;
        sum += lines_.joined[line] == 0 ? 1 : (breaks_.ranks[line] + seams_.ranks[line] + edges_.ranks[line]) / 3 - 0.1;
    }
    // Of grids that are otherwise alike, the one whose last cell ends with the art.
    const int slack = grid.start(grid.count) - grid.spacing - lines_.end;
    return ratio(sum, std::sqrt(count)) - 0.5 * std::abs(slack) / grid.cell;
}

AxisSignals AxisProfile::measure(const AxisGrid& grid) {
    AxisSignals signals = of_picture_;
    measure_conventions(grid, signals);
    if (grid.has_gaps()) measure_gaps(grid, signals);
    measure_line_scores(breaks_, axis::break_rank, grid, signals);
    measure_line_scores(seams_, axis::seam_rank, grid, signals);
    measure_line_scores(edges_, axis::edge_rank, grid, signals);
    measure_finer(grid, signals);
    measure_art_in_cells(lines_, grid, signals);
    measure_components_in_cells(stats_.components(), axis_, grid, signals);
    if (grid.count > 1) {
        measure_cuts(grid, signals);
        measure_repeats(grid, signals);
    }
    return signals;
}

void AxisProfile::measure_conventions(const AxisGrid& grid, AxisSignals& signals) const {
    const int length = lines_.length();
    const int used = grid.start(grid.count) - grid.spacing;
    set(signals, axis::split, grid.count > 1);
    set(signals, axis::cells, maths::log(grid.count));
    set(signals, axis::two_cells, grid.count == 2);
    set(signals, axis::blank_end, std::sqrt(ratio(std::max(0, length - used - grid.margin), length)));
    set(signals, axis::left_over, !grid.is_exact);
    set(signals, axis::padded, !grid.is_exact && is_power_of_two(length) && 2 * used > length);
    set(signals, axis::side, maths::log(grid.cell / 32.0));
    set(signals, axis::tiny, std::max(0.0, maths::log2(12.0 / grid.cell)));
    // An enlarged sheet was drawn at one of its two sizes.
    set(signals, axis::side_of_eights, grid.cell % 8 == 0 ? 1 : (grid.cell * stats_.zoom() % 8 == 0) / 2.0);
    set(signals, axis::side_of_tens, grid.cell % 10 == 0);
    set(signals, axis::side_is_even, grid.cell % 2 == 0);
    set(signals, axis::side_is_power_of_two, is_power_of_two(grid.cell));
    set(signals, axis::side_is_usual, grid.cell == 16 || grid.cell == 32);
    set(signals, axis::pitch_of_eights, grid.pitch() % 8 == 0);
}

void AxisProfile::measure_gaps(const AxisGrid& grid, AxisSignals& signals) const {
    set(signals, axis::margin, maths::log(1 + grid.margin));
    set(signals, axis::spacing, maths::log(1 + grid.spacing));
    set(signals, axis::usual_gaps, grid.margin == 0 || grid.margin == grid.spacing || 2 * grid.margin == grid.spacing);
    const auto [before, after] = gap_contact(lines_, grid);
    set(signals, axis::gap_before, before);
    set(signals, axis::gap_after, after);
    int gaps = 0;
    int copies = 0;
    int rules = 0;
    for (int i = grid.margin > 0 ? 0 : 1; i < (grid.spacing > 0 ? grid.count : 1); ++i) {
        const int line = grid.start(i) - 1;
        ++gaps;
        if (lines_.drawn[line] > 0) ++(lines_.unlike[line + 1] == 0 ? copies : rules);
    }
    set(signals, axis::extruded, ratio(copies, gaps));
    set(signals, axis::ruled, ratio(rules, gaps));
}

void AxisProfile::measure_cuts(const AxisGrid& grid, AxisSignals& signals) const {
    double inside = 0;
    double crossing = 0;
    double crossed = 0;
    int worst = 0;
    for (int i = 1; i < grid.count; ++i) {
        const int line = grid.start(i);
        if (!is_within_art(line)) continue;
        const int joined = grid.spacing > 0 && lines_.busy[line - 1] == 0 ? 0 : lines_.joined[line - grid.spacing / 2];
        ++inside;
        crossing += joined > 0;
        crossed += joined;
        worst = std::max(worst, joined);
    }
    set(signals, axis::cut, std::sqrt(std::min(2.0, ratio(crossed, inside * usual_cut_))));
    set(signals, axis::worst_cut, std::min(2.0, ratio(worst, usual_cut_)));
    set(signals, axis::touched, ratio(crossing, inside));
    const double beyond_chance = inside - crossing - inside * clean_share_;
    set(signals, axis::clean_odds,
        maths::log(1 + std::max(0.0, beyond_chance * ratio(-maths::log(clean_share_), 1 - clean_share_))));
}

AxisProfile::Tally AxisProfile::tally(const LineScores& scores, const AxisGrid& grid, int first, int step,
                                      int shift) const {
    Tally found;
    for (int i = first; i < grid.count; i += step) {
        const int line = grid.start(i) + shift;
        if (!is_within_art(line)) continue;
        // Any line of a gap may be the one where the art breaks off.
        int best = line;
        for (int other = std::max(1, line - grid.spacing); other < line; ++other) {
            if (scores.amounts[other] > scores.amounts[best]) best = other;
        }
        ++found.lines;
        found.ranks += scores.ranks[best];
        found.amount += scores.amounts[best];
    }
    return found;
}

void AxisProfile::measure_line_scores(const LineScores& scores, int first_signal, const AxisGrid& grid,
                                      AxisSignals& signals) const {
    const auto put = [&](axis::Signal signal, double value) {
        set(signals, first_signal + signal - axis::break_rank, value);
    };
    const auto odds_of = [](const Tally& found) {
        return maths::asinh(found.mean_rank() * std::sqrt(3 * found.lines));
    };
    double finer = 0;
    for (int parts = 2; parts <= std::min(16, grid.pitch() / least_cell); ++parts) {
        if (grid.pitch() % parts != 0) continue;
        Tally all;
        for (int step = grid.pitch() / parts, shift = step; shift < grid.pitch(); shift += step) {
            const Tally one = tally(scores, grid, 0, 1, shift);
            all = {all.lines + one.lines, all.ranks + one.ranks};
        }
        finer = std::max(finer, all.ranks / (all.lines + 1));
    }
    put(axis::break_finer, finer);
    if (grid.count == 1) return;

    const Tally on_lines = tally(scores, grid, 1, 1, 0);
    double weakest = on_lines.mean_rank();
    for (int step = 2; step <= std::min(3, grid.count); ++step) {
        const Tally kept = tally(scores, grid, step, step, 0);
        if (on_lines.lines > kept.lines)
            weakest = std::min(weakest, (on_lines.ranks - kept.ranks) / (on_lines.lines - kept.lines));
    }
    put(axis::break_rank, on_lines.mean_rank());
    put(axis::break_odds, odds_of(on_lines));
    put(axis::break_weakest, weakest);
    put(axis::break_beside, std::max(tally(scores, grid, 1, 1, -1).mean_rank(),  //
                                     tally(scores, grid, 1, 1, 1).mean_rank()));
    put(axis::break_share, std::sqrt(ratio(on_lines.amount, scores.total)) - std::sqrt(1.0 / grid.pitch()));
}

double AxisProfile::rhythm_at(int pitch) {
    if (pitch > lines_.length()) return 0;
    double& known = rhythms_[pitch];
    if (known < 0) {
        known = (repeating_share(up_to_the_art_end(lines_, lines_.drawn, pitch), pitch) +
                 repeating_share(up_to_the_art_end(lines_, lines_.busy, pitch), pitch)) /
                2;
    }
    return known;
}

double AxisProfile::peak_at(int pitch) {
    const auto alike = [&](int shift) { return stats_.likeness(axis_, shift); };
    const int out_of_step = std::max(1, pitch / 4);
    return alike(pitch) - (alike(pitch - out_of_step) + alike(pitch + out_of_step)) / 2;
}

void AxisProfile::measure_repeats(const AxisGrid& grid, AxisSignals& signals) {
    const int pitch = grid.pitch();
    const auto alike = [&](int shift) { return stats_.likeness(axis_, shift); };
    set(signals, axis::likeness, alike(pitch));
    set(signals, axis::peak, peak_at(pitch));
    set(signals, axis::sharp_peak, maths::asinh(20 * (alike(pitch) - std::max(alike(pitch - 1), alike(pitch + 1)))));
    set(signals, axis::rhythm, rhythm_at(pitch));
    set(signals, axis::long_rhythm, rhythm_at(pitch) * maths::log(grid.count));
    set(signals, axis::seam_rhythm, repeating_share(up_to_the_art_end(lines_, lines_.contrast, pitch), pitch));
    double coarser = 0;
    double coarser_rhythm = 0;
    for (int factor = 2; factor <= 4 && 2 * factor <= grid.count; ++factor) {
        coarser = std::max(coarser, alike(factor * pitch) - alike(pitch));
        coarser_rhythm = std::max(coarser_rhythm, rhythm_at(factor * pitch) - rhythm_at(pitch));
    }
    set(signals, axis::coarser, std::sqrt(coarser));
    set(signals, axis::coarser_rhythm, coarser_rhythm);
}

void AxisProfile::measure_finer(const AxisGrid& grid, AxisSignals& signals) {
    double rhythm = 0;
    double likeness = 0;
    double cleanest = 0;
    for (int factor = 2; factor <= grid.pitch() / least_cell; ++factor) {
        if (grid.pitch() % factor != 0) continue;
        const int pitch = grid.pitch() / factor;
        rhythm = std::max(rhythm, rhythm_at(pitch));
        likeness = std::max(likeness, peak_at(pitch));
        double within_art = 0;
        double clean = 0;
        for (int part = 1, line = grid.margin + pitch; line < lines_.end; ++part, line += pitch) {
            if (part == factor) part = 0;
            if (part == 0 || line <= lines_.first) continue;
            ++within_art;
            clean += lines_.joined[line] == 0;
        }
        cleanest = std::max(cleanest, ratio(clean, within_art));
    }
    set(signals, axis::finer_rhythm, rhythm);
    set(signals, axis::finer_likeness, likeness);
    set(signals, axis::finer_clean, cleanest);
}

}  // namespace celmill::detect

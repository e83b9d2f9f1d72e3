#include "celmill/detect/cell_signals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "celmill/base/maths.h"

namespace celmill::detect {
namespace {

/// The mean and the spread of weighted values.
struct Moments {
    double weight = 0;
    double sum = 0;
    double squares = 0;

    void add(double value, double its_weight = 1) {
        weight += its_weight;
        sum += its_weight * value;
        squares += its_weight * value * value;
    }
    double mean() const { return ratio(sum, weight); }
    double spread() const { return std::sqrt(std::max(0.0, ratio(squares, weight) - mean() * mean())); }
};

/// The art of one cell, seen along one direction.
struct CellProfile {
    std::int64_t drawn = 0;
    std::int64_t moment = 0;      ///< about its start, in half pixels
    std::int64_t off_centre = 0;  ///< about its middle, likewise
    std::int64_t mirrored = 0;
    std::int64_t largest_part = 0;
    int room_before = 0;
    int room_after = 0;
};

CellProfile cell_profile(std::span<const int> drawn) {
    const int side = count_of(drawn);
    CellProfile cell;
    while (cell.room_before < side && drawn[cell.room_before] == 0) ++cell.room_before;
    if (cell.room_before == side) return cell;
    while (drawn[side - 1 - cell.room_after] == 0) ++cell.room_after;
    std::int64_t part = 0;
    for (int offset = cell.room_before; offset < side - cell.room_after; ++offset) {
        const std::int64_t here = drawn[offset];
        cell.drawn += here;
        cell.moment += here * (2 * offset + 1);
        cell.off_centre += here * std::abs(2 * offset + 1 - side);
        cell.mirrored += std::min(drawn[offset], drawn[side - 1 - offset]);
        part = here == 0 ? 0 : part + here;
        cell.largest_part = std::max(cell.largest_part, part);
    }
    return cell;
}

/// Enough of the components to judge a grid by, from the large to the small.
int component_step(std::span<const Component> components) {
    return count_of(components) / 48 + 1;
}

/// Tells cells apart by their amount of art and a few of their pixels.
class CellSamples {
public:
    CellSamples(const SheetStats& stats, Size cell) : stats_(stats), cell_(cell) {
        // No two are in one column or row.
        constexpr int n = std::tuple_size_v<decltype(points_)>;
        for (int i = 0; i < n; ++i)
            points_[i] = {(2 * i + 1) * cell.w / (2 * n), (2 * (5 * i % n) + 1) * cell.h / (2 * n)};
    }

    void add(Point corner, std::int64_t drawn) {
        if (count_ == count_of(samples_)) return;
        const auto tone = [&](Point cell, Point point) { return stats_.tone_at(cell.x + point.x, cell.y + point.y); };
        const auto is_as_middle = [&](Point p) { return tone(corner, p) == tone(corner, {cell_.w / 2, cell_.h / 2}); };
        flat_ += drawn == cell_.area() && std::ranges::all_of(points_, is_as_middle);
        repeated_ += std::ranges::any_of(std::span(samples_).first(count_), [&](const auto& other) {
            return other.second == drawn &&
                   std::ranges::all_of(points_, [&](Point p) { return tone(corner, p) == tone(other.first, p); });
        });
        samples_[count_++] = {corner, drawn};
    }

    double repeated_share() const { return ratio(repeated_, count_ - 1); }
    double flat_share() const { return ratio(flat_, count_); }

private:
    const SheetStats& stats_;
    Size cell_;
    std::array<Point, 13> points_;
    std::array<std::pair<Point, std::int64_t>, 12> samples_;
    int count_ = 0;
    int repeated_ = 0;
    int flat_ = 0;
};

}  // namespace

void measure_art_in_cells(const Lines& lines, const AxisGrid& grid, AxisSignals& signals) {
    CellProfile all{.room_before = grid.cell, .room_after = grid.cell};
    Moments places;
    Moments amounts;
    Moments indices;
    double along = 0;
    double at_edges = 0;
    std::array<int, 2> touching{};
    for (int i = 0; i < grid.count; ++i) {
        const auto drawn = std::span(lines.drawn).subspan(grid.start(i), grid.cell);
        const CellProfile cell = cell_profile(drawn);
        if (cell.drawn == 0) continue;
        const auto amount = static_cast<double>(cell.drawn);
        const double place = static_cast<double>(cell.moment) / (2 * amount * grid.cell);
        places.add(place, amount);
        indices.add(i, amount);
        along += amount * place * i;
        amounts.add(amount);
        at_edges += drawn.front() + drawn.back();
        touching[0] += cell.room_before == 0;
        touching[1] += cell.room_after == 0;
        all.off_centre += cell.off_centre;
        all.mirrored += cell.mirrored;
        all.largest_part += cell.largest_part;
        all.room_before = std::min(all.room_before, cell.room_before);
        all.room_after = std::min(all.room_after, cell.room_after);
    }
    const double total = amounts.sum;
    const double slide = ratio(ratio(along, total) - places.mean() * indices.mean(), indices.spread() + 0.01);
    set(signals, axis::drift, std::sqrt(4 * places.spread()));
    set(signals, axis::slide, std::sqrt(4 * std::abs(slide)));
    set(signals, axis::balanced, ratio(static_cast<double>(all.mirrored), total));
    set(signals, axis::reach, std::min(1.5, ratio(at_edges * grid.cell / 2, total)));
    set(signals, axis::centred, 1 - 2 * ratio(static_cast<double>(all.off_centre), total * grid.cell));
    set(signals, axis::parted, std::sqrt(ratio(total - static_cast<double>(all.largest_part), total)));
    set(signals, axis::room_before, std::sqrt(ratio(all.room_before, grid.cell)));
    set(signals, axis::room_after, std::sqrt(ratio(all.room_after, grid.cell)));
    set(signals, axis::room_is_even, std::abs(all.room_before - all.room_after) <= 1);
    set(signals, axis::some_touch_start, all.room_before == 0);
    set(signals, axis::some_touch_end, all.room_after == 0);
    set(signals, axis::touch_start, ratio(touching[0], amounts.weight));
    set(signals, axis::touch_end, ratio(touching[1], amounts.weight));
    set(signals, axis::blank_cells, 1 - amounts.weight / grid.count);
    set(signals, axis::uneven_cells, std::min(1.5, ratio(amounts.spread(), amounts.mean())));
}

void measure_components_in_cells(std::span<const Component> components, int axis, const AxisGrid& grid,
                                 AxisSignals& signals) {
    Moments lengths;
    std::array<Moments, 3> places;
    double cut = 0;
    double starting = 0;
    double ending = 0;
    double centred = 0;
    int longest = 1;
    const int pitch = grid.pitch();
    for (int i = 0; i < count_of(components); i += component_step(components)) {
        const Rect box = components[i].box;
        const int length = axis == 0 ? box.w : box.h;
        const int start = (std::max(axis == 0 ? box.x : box.y, grid.margin) - grid.margin) % pitch;
        const double weight = std::sqrt(static_cast<double>(components[i].pixels));
        lengths.add(length, weight);
        longest = std::max(longest, length);
        cut += weight * (start + length > pitch);
        starting += weight * (start == 0);
        ending += weight * ((start + length + grid.spacing) % pitch == 0);
        centred += weight * (std::abs(2 * start + length - grid.cell) <= 1 + grid.cell / 16);
        for (int half = 0; half < 3; ++half) places[half].add(start + half * length / 2.0, weight);
    }
    const auto in_cells = [&](double length) { return std::clamp(maths::log(length / grid.cell), -3.0, 2.0); };
    const double spread = std::min({places[0].spread(), places[1].spread(), places[2].spread()});
    set(signals, axis::components_cut, std::sqrt(ratio(cut, lengths.weight)));
    set(signals, axis::usual_component, in_cells(std::max(1.0, lengths.mean())));
    set(signals, axis::longest_component, in_cells(longest));
    set(signals, axis::components_start, ratio(starting, lengths.weight));
    set(signals, axis::components_end, ratio(ending, lengths.weight));
    set(signals, axis::components_centred, ratio(centred, lengths.weight));
    set(signals, axis::components_in_step,
        components.size() < 2 ? 0 : 1 - std::sqrt(std::min(1.0, 3 * spread / pitch)));
}

void measure_components(const SheetStats& stats, SheetSignals& signals) {
    const std::span<const Component> components = stats.components();
    if (components.empty()) return;
    Moments sides;
    Moments solid;
    int alike = 0;
    int nested = 0;
    int in_band = 0;
    for (int i = 0; i < count_of(components); i += component_step(components)) {
        const Rect box = components[i].box;
        const auto area = static_cast<double>(box.size().area());
        sides.add(maths::log(area) / 2);
        solid.add(static_cast<double>(components[i].pixels) / area);
        alike +=
            std::ranges::count(components, box.size(), [](const Component& other) { return other.box.size(); }) > 1;
        nested += std::ranges::any_of(components.first(i),
                                      [&](const Component& larger) { return !intersection(larger.box, box).empty(); });
        in_band += box.y < components[0].box.bottom() && box.bottom() > components[0].box.y;
    }
    set(signals, sheet::component_count, maths::log(count_of(components)));
    set(signals, sheet::largest_component,
        ratio(static_cast<double>(components[0].pixels), static_cast<double>(stats.drawn_in(stats.art()))));
    set(signals, sheet::component_variety, sides.spread());
    set(signals, sheet::components_alike, alike / sides.weight);
    set(signals, sheet::components_solid, solid.mean());
    set(signals, sheet::components_nested, nested / sides.weight);
    set(signals, sheet::components_in_one_band, in_band / sides.weight);
}

void measure_cells(const SheetStats& stats, const AxisGrid& across, const AxisGrid& down, SheetSignals& signals) {
    // Some dozens of cells tell as much as a million.
    constexpr int most_each_way = 8;
    const int row_step = divide_up(down.count, most_each_way) | 1;
    const int column_step = divide_up(across.count, down.count < 4 ? 4 * most_each_way : most_each_way) | 1;
    const double area = static_cast<double>(across.cell) * down.cell;
    std::array<double, 12 * most_each_way> drawn;  // NOLINT(*-member-init): filled up to `count`
    int count = 0;
    int seen = 0;
    int to_last_drawn = 0;
    int holes = 0;
    Moments amounts;
    CellSamples samples(stats, {across.cell, down.cell});
    const int sample_step = divide_up(divide_up(down.count, row_step) * divide_up(across.count, column_step), 16) | 1;
    for (int row = 0; row < down.count; row += row_step) {
        int blanks = 0;
        for (int column = 0; column < across.count; column += column_step) {
            const Rect cell{across.start(column), down.start(row), across.cell, down.cell};
            const std::int64_t art = stats.drawn_in(cell);
            if (++seen == 1) set(signals, sheet::first_is_blank, art == 0);
            blanks += art == 0;
            if (art == 0) continue;
            holes += blanks;
            blanks = 0;
            to_last_drawn = seen;
            if (count % sample_step == 0) samples.add({cell.x, cell.y}, art);
            amounts.add(drawn[count++] = static_cast<double>(art));
        }
    }
    const auto share_that = [&](auto holds) {
        return ratio(static_cast<double>(std::count_if(drawn.begin(), drawn.begin() + count, holds)), count);
    };
    const double drawn_cells = std::max(1.0, ratio(count, seen) * across.count * down.count);
    const double sliver = amounts.mean() / 5;
    set(signals, sheet::drawn_cells, maths::log(drawn_cells));
    set(signals, sheet::coverage, amounts.mean() / area);
    set(signals, sheet::blank, std::sqrt(ratio(to_last_drawn - count, to_last_drawn)));
    set(signals, sheet::holes, std::sqrt(ratio(holes, seen)));
    set(signals, sheet::lone_cell,
        count <= 1 && stats.size().area() >= 2 * std::int64_t{across.pitch()} * down.pitch());
    set(signals, sheet::full, share_that([&](double art) { return art == area; }));
    set(signals, sheet::slivers, std::sqrt(share_that([&](double art) { return art < sliver; })));
    set(signals, sheet::uneven, std::min(1.5, ratio(amounts.spread(), amounts.mean())));
    set(signals, sheet::repeated, samples.repeated_share());
    set(signals, sheet::flat, samples.flat_share());
    set(signals, sheet::components_per_cell,
        std::clamp(maths::log(std::max(1, count_of(stats.components())) / std::min(256.0, drawn_cells)), -3.0, 3.0));
}

}  // namespace celmill::detect

#include "celmill/detect/islands.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "celmill/base/limits.h"
#include "celmill/detect/blots.h"

namespace celmill {
namespace {

// tests/islands/measure.py measures what these three give.
constexpr double speck_to_figure = 0.15;  ///< a speck's side, as a share of the usual figure's
constexpr double widest_speck = 6;        ///< in pixels: anything larger may be a small figure among big ones
constexpr double least_overlap = 0.05;    ///< of a part's box with its figure's

/// The side of a square of the same area.
double mean_side(Rect box) {
    return std::sqrt(static_cast<double>(box.size().area()));
}

/// How large a sheet's figures are, and how far apart.
struct UsualFigure {
    double side = 0;
    int gap = 0;
};

/// A median, weighted so that neither a cloud of specks nor one backdrop decides it.
double usual_figure_side(std::vector<Blot> blots) {
    const auto weight = [](const Blot& blot) {
        const double root = std::sqrt(static_cast<double>(blot.pixels));
        return root * std::sqrt(root);
    };
    std::ranges::stable_sort(blots, {}, [](const Blot& blot) { return blot.box.size().area(); });
    double rest = 0;
    for (const Blot& blot : blots) rest += weight(blot) / 2;
    for (const Blot& blot : blots) {
        rest -= weight(blot);
        if (rest <= 0) return mean_side(blot.box);
    }
    return 0;
}

int gap_between(Rect a, Rect b) {
    const Rect shared = intersection(a, b);
    return std::max({0, -shared.w, -shared.h});
}

/// The lower quartile of the gaps from each large blot's box to the next: in a packed sheet, the packer's padding.
int usual_figure_gap(Blots& blots, std::span<const Neighbours> neighbours, double side) {
    constexpr int endless = std::numeric_limits<int>::max();
    std::vector<int> gaps(blots.count(), endless);
    for (const Neighbours& pair : neighbours) {
        const Rect a = blots.at(pair.first).box;
        const Rect b = blots.at(pair.second).box;
        if (std::min(mean_side(a), mean_side(b)) < side / 2) continue;
        for (const int blot : {pair.first, pair.second}) gaps[blot] = std::min(gaps[blot], gap_between(a, b));
    }
    std::erase(gaps, endless);
    std::ranges::sort(gaps);
    return gaps.empty() ? endless : gaps[(gaps.size() - 1) / 4];
}

/// Whether `part`, which has the smaller box and lies `gap` from `figure`, belongs to it.
bool is_part_of(const Blot& part, const Blot& figure, int gap, UsualFigure usual) {
    const double solid_side = std::sqrt(static_cast<double>(part.pixels));
    if (solid_side <= std::min(speck_to_figure * usual.side, widest_speck) && gap <= usual.side) return true;

    // A border around the sheet, or the lines of a table, own none of the figures inside.
    if (solid_side >= usual.side / 2 && mean_side(figure.box) > 3 * usual.side) return false;
    if (const Rect shared = intersection(part.box, figure.box); !shared.empty()) {
        const double overlap = static_cast<double>(shared.size().area()) / static_cast<double>(part.box.size().area());
        if (overlap >= (2 * part.pixels <= figure.pixels ? least_overlap : 0.5)) return true;
    }

    // A shadow or a dot is small, right under or over its figure, and much nearer than figures are to each other.
    const int middle = part.box.x + part.box.w / 2;
    const bool is_flat_or_tiny = part.box.w >= 3 * part.box.h || solid_side <= widest_speck;
    return is_flat_or_tiny && 4 * part.pixels <= figure.pixels && middle >= figure.box.x &&
           middle < figure.box.right() && 2 * gap <= usual.gap && gap <= usual.side / 4;
}

Blots with_parts_joined(ImageView sheet) {
    BlotsAndNeighbours found = find_blots_and_neighbours(sheet);
    Blots& blots = found.blots;
    UsualFigure usual{.side = usual_figure_side(blots.wholes())};
    usual.gap = usual_figure_gap(blots, found.neighbours, usual.side);
    // The second pass is for parts that lie in a box which has grown.
    for (int pass = 0; pass < 2; ++pass) {
        for (const auto [gap, first, second] : found.neighbours) {
            const Blot a = blots.at(first);
            const Blot b = blots.at(second);
            const bool a_is_smaller = a.box.size().area() <= b.box.size().area();
            if (a_is_smaller ? is_part_of(a, b, gap, usual) : is_part_of(b, a, gap, usual)) blots.join(first, second);
        }
    }
    return std::move(blots);
}

/// A figure starts a band if it is mostly below the last one, or right under a figure of it: so one tall figure does
/// not mix the rows beside it.
std::vector<std::vector<Rect>> in_bands(std::vector<Rect> boxes, int width) {
    struct Column {
        std::size_t bands = 0;  ///< how many there were when a figure last covered it
        int bottom = 0;
    };
    std::ranges::sort(boxes, {}, [](Rect box) { return std::pair(box.y, box); });
    std::vector<std::vector<Rect>> bands;
    std::vector<Column> columns(width);
    Rect band;
    for (const Rect box : boxes) {
        const std::span covered = std::span(columns).subspan(box.x, box.w);
        const auto stacked = std::ranges::count_if(
            covered, [&](Column column) { return column.bands == bands.size() && column.bottom <= box.y; });
        if (bands.empty() || 3 * (band.bottom() - box.y) < std::min(box.h, band.h) || 2 * stacked > box.w) {
            bands.emplace_back();
            band = {};
        }
        bands.back().push_back(box);
        band = enclosing(band, box);
        std::ranges::fill(covered, Column{bands.size(), box.bottom()});
    }
    for (std::vector<Rect>& each : bands) std::ranges::sort(each);
    return bands;
}

}  // namespace

std::vector<std::vector<Rect>> find_islands(ImageView sheet, std::optional<int> gap) {
    const std::vector<Blot> figures = (gap ? find_blots(sheet, *gap) : with_parts_joined(sheet)).wholes();
    limits::check_frames("the sheet, cut into islands,", count_of(figures));
    std::vector<Rect> boxes;
    for (const Blot& figure : figures) boxes.push_back(figure.box);
    return in_bands(std::move(boxes), sheet.w());
}

}  // namespace celmill

#include "celmill/detect/islands.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/image/components.h"

namespace celmill {
namespace {

// tests/islands/measure.py measures what these give. Lengths are in pixels.
constexpr double widest_dot = 2;
constexpr double widest_spark = 3;      ///< a wider part must lie nearer, in proportion
constexpr int farthest_spark = 8;       ///< however far apart the figures are
constexpr double least_overlap = 0.05;  ///< of a part's box with its figure's

/// Two components with no other between them, and the blank pixels that part them. A diagonal step counts as one.
struct Neighbours {
    int gap = 0;
    int first = 0;
    int second = 0;

    auto operator<=>(const Neighbours&) const = default;
};

/// The test for a drawn pixel. On a clear background even the faintest counts, so that no glow is cut off.
auto drawn_in(ImageView picture) {
    return [background = background_of(picture)](Rgba pixel) {
        return background.a == 0 ? pixel.a != 0 : stands_out(pixel, background);
    };
}

struct DrawnPixel {
    Point at;
    int component = no_component;
};

int steps_between(Point a, Point b) {
    return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
}

/// Knows, for each pixel of the current row, the nearest drawn pixel so far. Components are neighbours where that
/// changes from one to the other.
class NeighbourFinder {
public:
    NeighbourFinder(int width, Components& components) : above_(width), row_(width), components_(components) {}

    void draw(Rect run, int component) {
        for (int x = run.x; x < run.right(); ++x) row_[x] = {{x, run.y}, component};
    }

    void finish_row(int y) {
        const int width = count_of(row_);
        const auto offer = [&](int x, const DrawnPixel& other) {
            DrawnPixel& nearest = row_[x];
            if (other.component == no_component) return;
            if (nearest.component == no_component ||
                steps_between(other.at, {x, y}) < steps_between(nearest.at, {x, y}))
                nearest = other;
        };
        for (int x = 0; x < width; ++x) {
            offer(x, above_[x]);
            if (x > 0) offer(x, row_[x - 1]);
        }
        for (int x = width - 2; x >= 0; --x) offer(x, row_[x + 1]);
        for (int x = 0; x < width; ++x) {
            note(row_[x], above_[x]);
            if (x > 0) note(row_[x], row_[x - 1]);
        }
        std::swap(above_, row_);
        std::ranges::fill(row_, DrawnPixel{});
    }

    /// Each pair once, the nearest first.
    std::vector<Neighbours> take() {
        keep_nearest_of_each_pair();
        std::ranges::sort(found_);
        return std::move(found_);
    }

private:
    void note(const DrawnPixel& a, const DrawnPixel& b) {
        if (a.component == b.component || a.component == no_component || b.component == no_component) return;
        const Neighbours pair{steps_between(a.at, b.at) - 1, std::min(a.component, b.component),
                              std::max(a.component, b.component)};
        if (pair.gap == 0) return;
        // A border between two components is met again in row after row.
        const std::size_t recent = recent_[slot_of(pair)];
        if (recent < found_.size() && found_[recent].first == pair.first && found_[recent].second == pair.second) {
            found_[recent].gap = std::min(found_[recent].gap, pair.gap);
            return;
        }
        recent_[slot_of(pair)] = found_.size();
        found_.push_back(pair);
    }

    static std::size_t slot_of(const Neighbours& pair) {
        return (static_cast<std::size_t>(pair.first) * 40'503 + static_cast<std::size_t>(pair.second)) % recent_slots;
    }

    void keep_nearest_of_each_pair() {
        for (Neighbours& pair : found_) {
            const int first = components_.root_of(pair.first);
            const int second = components_.root_of(pair.second);
            pair = {pair.gap, std::min(first, second), std::max(first, second)};
        }
        std::erase_if(found_, [](const Neighbours& pair) { return pair.first == pair.second; });
        std::ranges::sort(found_, {}, [](const Neighbours& n) { return std::tuple(n.first, n.second, n.gap); });
        const auto repeats =
            std::ranges::unique(found_, {}, [](const Neighbours& n) { return std::pair(n.first, n.second); });
        found_.erase(repeats.begin(), repeats.end());
    }

    static constexpr std::size_t recent_slots = 1 << 14;

    std::vector<DrawnPixel> above_;
    std::vector<DrawnPixel> row_;
    Components& components_;
    std::vector<Neighbours> found_;
    std::vector<std::size_t> recent_ = std::vector<std::size_t>(recent_slots);  ///< indexes into `found_`
};

/// Gives all the sheet's runs to `finder`. With `neighbours`, it also notes which components lie next to each other.
void label_components(ImageView sheet, ComponentFinder& finder, NeighbourFinder* neighbours) {
    constexpr int most_components = 1 << 22;
    const auto is_drawn = drawn_in(sheet);
    for (int y = 0; y < sheet.h(); ++y) {
        for_each_drawn_run(sheet, y, is_drawn, [&](Rect run) {
            const int component = finder.add(run);
            if (neighbours != nullptr) neighbours->draw(run, component);
        });
        if (finder.components().count() > most_components) {
            fail(Rule::limit,
                 fmt::format("the sheet has more than {} separate specks, too many to find islands", most_components),
                 "clean its background, or set --cell to a size");
        }
        if (neighbours != nullptr) neighbours->finish_row(y);
    }
}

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
double usual_figure_side(std::vector<Component> components) {
    const auto weight = [](const Component& component) {
        const double root = std::sqrt(static_cast<double>(component.pixels));
        return root * std::sqrt(root);
    };
    std::ranges::stable_sort(components, {}, [](const Component& component) { return component.box.size().area(); });
    double rest = 0;
    for (const Component& component : components) rest += weight(component) / 2;
    for (const Component& component : components) {
        rest -= weight(component);
        if (rest <= 0) return mean_side(component.box);
    }
    return 0;
}

/// The lower quartile of the gaps from each large component's box to the next: in a packed sheet, the packer's padding.
int usual_figure_gap(Components& components, std::span<const Neighbours> neighbours, double side) {
    constexpr int endless = std::numeric_limits<int>::max();
    // A flat box may be a shadow.
    const auto is_large = [&](Rect box) { return mean_side(box) >= (box.w >= 3 * box.h ? 0.5 : 0.3) * side; };
    std::vector<int> gaps(components.count(), endless);
    for (const Neighbours& pair : neighbours) {
        const int first = components.root_of(pair.first);
        const int second = components.root_of(pair.second);
        const Rect a = components.at(first).box;
        const Rect b = components.at(second).box;
        if (first == second || !is_large(a) || !is_large(b)) continue;
        const Rect shared = intersection(a, b);
        for (const int each : {first, second}) gaps[each] = std::min(gaps[each], std::max({0, -shared.w, -shared.h}));
    }
    std::erase(gaps, endless);
    std::ranges::sort(gaps);
    return gaps.empty() ? endless : gaps[(gaps.size() - 1) / 4];
}

/// Whether `part`, which has the smaller box and lies `gap` from `figure`, belongs to it.
bool is_part_of(const Component& part, const Component& figure, int gap, UsualFigure usual) {
    const double solid_side = std::sqrt(static_cast<double>(part.pixels));
    // A spark or a shadow is small, and no further off than figures are from each other, unless it is a mere dot.
    const bool is_near = gap * std::max(solid_side, widest_spark) <= widest_spark * std::min(usual.gap, farthest_spark);
    if (solid_side <= usual.side / 2 && gap <= usual.side / 2 && (is_near || solid_side <= widest_dot)) return true;

    // A border around the sheet, or the lines of a table, own none of the figures inside.
    if (solid_side >= usual.side / 2 && mean_side(figure.box) > 3 * usual.side) return false;
    const Rect shared = intersection(part.box, figure.box);
    const double overlap = static_cast<double>(shared.size().area()) / static_cast<double>(part.box.size().area());
    return !shared.empty() && overlap >= (part.pixels <= figure.pixels ? least_overlap : 0.5);
}

std::vector<Component> figures_within_gap(ImageView sheet, int gap) {
    ComponentFinder finder(sheet.w(), std::clamp(gap, 0, std::max(sheet.w(), sheet.h())));
    label_components(sheet, finder, nullptr);
    return finder.components().roots();
}

std::vector<Component> figures_with_their_parts(ImageView sheet) {
    ComponentFinder finder(sheet.w());
    Components& components = finder.components();
    NeighbourFinder neighbour_finder(sheet.w(), components);
    label_components(sheet, finder, &neighbour_finder);
    const std::vector<Neighbours> neighbours = neighbour_finder.take();
    // As parts are joined, boxes grow around other parts, and the usual figure becomes a whole one.
    for (int pass = 0; pass < 3; ++pass) {
        const double side = usual_figure_side(components.roots());
        const UsualFigure usual{side, usual_figure_gap(components, neighbours, side)};
        for (const auto [gap, first, second] : neighbours) {
            const Component a = components.at(first);
            const Component b = components.at(second);
            const bool a_is_smaller = a.box.size().area() <= b.box.size().area();
            if (a_is_smaller ? is_part_of(a, b, gap, usual) : is_part_of(b, a, gap, usual))
                components.join(first, second);
        }
    }
    return components.roots();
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
    const std::vector<Component> figures = gap ? figures_within_gap(sheet, *gap) : figures_with_their_parts(sheet);
    limits::check_frames("the sheet, cut into islands,", count_of(figures));
    std::vector<Rect> boxes;
    for (const Component& figure : figures) boxes.push_back(figure.box);
    return in_bands(std::move(boxes), sheet.w());
}

}  // namespace celmill

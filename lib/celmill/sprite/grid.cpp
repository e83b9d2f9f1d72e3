#include "celmill/sprite/grid.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/limits.h"
#include "celmill/image/components.h"

namespace celmill {
namespace {

/// A grid in one direction.
struct GridAxis {
    int length;  ///< of the picture
    int cell;
    int margin;
    int spacing;

    int pitch() const { return cell + spacing; }
    int start_of(int index) const { return margin + index * pitch(); }
    int whole_cells() const { return std::max(0, (length - margin + spacing) / pitch()); }

    int cells() const {
        const int without_far_margin = length - margin + spacing;
        // Some tools leave out the margin on the right and below.
        const bool ends_at_a_cell = margin < cell && without_far_margin % pitch() == 0;
        const int with_far_margin = std::max(0, (without_far_margin - (ends_at_a_cell ? 0 : margin)) / pitch());
        return with_far_margin > 0 ? with_far_margin : whole_cells();
    }

    int extent() const { return cells() == 0 ? 0 : std::min(length, start_of(cells()) - spacing + margin); }

    /// The cells if art is left over after `cells()`: all that lack at most a quarter of their length.
    int cells_up_to_a_short_one() const { return std::max(0, (length + cell / 4 - margin + spacing) / pitch()); }
};

GridAxis across(Size size, const Grid& grid) {
    return {size.w, grid.cell.w, grid.margin.x, grid.spacing.x};
}

GridAxis down(Size size, const Grid& grid) {
    return {size.h, grid.cell.h, grid.margin.y, grid.spacing.y};
}

/// The pixels on the right and below that are in no cell or margin, and that hold art.
Size art_left_over(ImageView sheet, const Grid& grid) {
    // A far margin that has room for a cell may be one.
    const auto end_of = [](const GridAxis& axis) {
        return axis.whole_cells() > axis.cells() ? axis.start_of(axis.cells()) : axis.extent();
    };
    const Size used{end_of(across(sheet.size(), grid)), end_of(down(sheet.size(), grid))};
    const auto holds_art = [&](Rect area) {
        if (area.empty() || is_blank(sheet.part(area))) return false;
        const Rgba colour = sheet.at(area.x, area.y);
        if (!is_all(sheet.part(area), colour)) return true;
        const bool is_gutter =
            std::min(area.w, area.h) <= std::max({grid.margin.x, grid.margin.y, grid.spacing.x, grid.spacing.y});
        // A background shows all along the top edge too, and has something drawn on it.
        const bool is_background = is_all(sheet.part({0, 0, sheet.w(), 1}), colour) && !is_all(sheet, colour);
        return !is_gutter && !is_background;
    };
    const Size rest{sheet.w() - used.w, sheet.h() - used.h};
    return {holds_art({used.w, 0, rest.w, sheet.h()}) ? rest.w : 0,
            holds_art({0, used.h, sheet.w(), rest.h}) ? rest.h : 0};
}

/// The lengths nearest to `cell` that divide `length` exactly: itself if it does, else one on either side.
std::vector<int> fitting_lengths(const GridAxis& axis) {
    const int length = axis.length;
    const int cell = axis.cell;
    const int room = length - 2 * axis.margin + axis.spacing;
    const auto fits = [&](int candidate) { return room > 0 && room % (candidate + axis.spacing) == 0; };
    if (fits(cell)) return {cell};
    std::vector<int> lengths;
    for (const int step : {-1, 1}) {
        int candidate = std::min(cell, length + 1) + step;
        while (candidate > cell / 4 && candidate <= length && !fits(candidate)) candidate += step;
        if (candidate > 0 && candidate <= length && fits(candidate)) lengths.push_back(candidate);
    }
    return lengths;
}

[[noreturn]] void fail_to_fit(ImageView sheet, const Grid& grid, std::string_view fault) {
    std::vector<std::string> fitting;
    for (const int w : fitting_lengths(across(sheet.size(), grid))) {
        for (const int h : fitting_lengths(down(sheet.size(), grid))) fitting.push_back(to_text(Size{w, h}));
    }
    fail(Rule::bad_grid,
         fmt::format("{} does not divide into cells of {}: {}", to_text(sheet.size()), to_text(grid), fault),
         fmt::format("{}set --cell, or --margin and --spacing if the sheet has gaps",
                     fitting.empty() ? "" : join(fitting, " and ") + " would fit; "));
}

std::vector<Rect> cells_of_shape(ImageView sheet, const Grid& grid, Size shape, std::optional<int> most) {
    if (shape.area() == 0) fail_to_fit(sheet, grid, "the cell is larger than the picture");
    const std::int64_t count = most ? std::min<std::int64_t>(*most, shape.area()) : shape.area();
    limits::check_frames("the sheet", count);
    std::vector<Rect> cells;
    for (int i = 0; i < count; ++i) {
        const Point corner{across(sheet.size(), grid).start_of(i % shape.w),
                           down(sheet.size(), grid).start_of(i / shape.w)};
        cells.push_back(intersection(Rect::at(corner, grid.cell), sheet.bounds()));
    }
    return cells;
}

}  // namespace

Size grid_shape(Size size, const Grid& grid) {
    return {across(size, grid).cells(), down(size, grid).cells()};
}

Size grid_extent(Size size, const Grid& grid) {
    return {across(size, grid).extent(), down(size, grid).extent()};
}

bool grid_fits(ImageView sheet, const Grid& grid) {
    return grid_shape(sheet.size(), grid).area() > 0 && art_left_over(sheet, grid) == Size{};
}

std::optional<Grid> strip_grid(Size size, int count, Gap margin, Gap spacing) {
    const Size inner{size.w - 2 * margin.x, size.h - 2 * margin.y};
    const auto cell_along = [&](int length, int gap) {
        return (length + gap) % count == 0 ? (length + gap) / count - gap : 0;
    };
    if (inner.w < 1 || inner.h < 1) return std::nullopt;
    const int w = cell_along(inner.w, spacing.x);
    const int h = cell_along(inner.h, spacing.y);
    if (h > 0 && (w <= 0 ? inner.h > inner.w : h == inner.w)) return Grid{{inner.w, h}, margin, spacing};
    if (w > 0) return Grid{{w, inner.h}, margin, spacing};
    return std::nullopt;
}

std::vector<Rect> cell_rects(ImageView sheet, const Grid& grid, std::optional<int> most) {
    Size shape = grid_shape(sheet.size(), grid);
    Size left_over = art_left_over(sheet, grid);
    const auto take_in = [](const GridAxis& axis, int& cells, int& rest) {
        if (rest == 0 || axis.cells_up_to_a_short_one() == cells) return;
        cells = axis.cells_up_to_a_short_one();
        rest = 0;
    };
    take_in(across(sheet.size(), grid), shape.w, left_over.w);
    take_in(down(sheet.size(), grid), shape.h, left_over.h);
    std::vector<Rect> cells = cells_of_shape(sheet, grid, shape, most);
    if (left_over.w > 0) fail_to_fit(sheet, grid, plural(left_over.w, "pixel") + " left over on the right");
    if (left_over.h > 0) fail_to_fit(sheet, grid, plural(left_over.h, "pixel") + " left over at the bottom");
    return cells;
}

std::vector<Rect> whole_cell_rects(ImageView sheet, const Grid& grid) {
    return cells_of_shape(sheet, grid,
                          {across(sheet.size(), grid).whole_cells(), down(sheet.size(), grid).whole_cells()}, {});
}

int count_to_last_drawn(ImageView sheet, std::span<const Rect> cells) {
    int count = count_of(cells);
    while (count > 1 && is_blank(sheet.part(cells[count - 1]))) --count;
    // An opaque grid fills up its last row with background. In a strip, such a cell is more likely a frame.
    const Rect last = cells.back();
    const Rgba colour = sheet.at(last.x, last.y);
    if (count < count_of(cells) || last.y == cells[0].y || !is_all(sheet.part(last), colour) ||
        colour != background_of(sheet))
        return count;
    if (colour != sheet.at(cells[0].x, cells[0].y) || is_all(sheet.part(cells[0]), colour)) return count;
    while (cells[count - 1].x > cells[0].x && is_all(sheet.part(cells[count - 1]), colour)) --count;
    return count;
}

}  // namespace celmill

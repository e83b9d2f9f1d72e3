#include "celmill/plan/stated_cut.h"

#include <fmt/format.h>

namespace celmill {
namespace {

/// Where each cell starts and ends in one direction. The far margin is there unless only the grid without it is even.
std::vector<std::pair<int, int>> spans_of_cells(int length, int cells, int margin, int spacing) {
    const int with_far_margin = length - 2 * margin + spacing;
    const bool is_open_ended = with_far_margin % cells != 0 && (with_far_margin + margin) % cells == 0;
    const std::int64_t room = with_far_margin + (is_open_ended ? margin : 0);
    if (room / cells <= spacing) return {};
    const auto edge = [&](int index) {
        return margin + static_cast<int>((2 * room * index + cells) / (std::int64_t{2} * cells));
    };
    std::vector<std::pair<int, int>> spans;
    for (int i = 0; i < cells; ++i) spans.emplace_back(edge(i), edge(i + 1) - spacing);
    return spans;
}

std::vector<Rect> rects_of_grid(Size size, Size shape, Gap margin, Gap spacing) {
    const auto columns = spans_of_cells(size.w, shape.w, margin.x, spacing.x);
    const auto rows = spans_of_cells(size.h, shape.h, margin.y, spacing.y);
    if (columns.empty() || rows.empty()) {
        const auto most = [](int length, int start, int gap) {
            return std::max(0, (length - 2 * start + gap) / (gap + 1));
        };
        fail(Rule::bad_grid, fmt::format("{} has no room for a grid of {}", to_text(size), to_text(shape)),
             fmt::format("--grid counts columns and rows, at most {}x{} here; for the size of a cell, use --cell",
                         most(size.w, margin.x, spacing.x), most(size.h, margin.y, spacing.y)));
    }
    std::vector<Rect> rects;
    for (const auto& [top, bottom] : rows) {
        for (const auto& [left, right] : columns) rects.push_back({left, top, right - left, bottom - top});
    }
    return rects;
}

std::vector<Rect> rects_within(const StatedRects& stated, Size size) {
    std::vector<Rect> rects;
    for (const Box& box : stated.rects) {
        if (!Rect::at({}, size).contains(box.rect)) {
            fail(Rule::bad_grid,
                 fmt::format("{}, has {}, which lies outside the picture", stated.place, to_text(box.rect)),
                 fmt::format("each is [x, y, w, h], with x + w up to {} and y + h up to {}", size.w, size.h));
        }
        rects.push_back(box.rect);
    }
    return rects;
}

}  // namespace

void plan_stated_cut(const StatedCut& cut, PictureProbe& probe, int page, SpritePlan& plan) {
    const ReadOptions& options = plan.options;
    Origin& origin = plan.origin;
    const bool is_series = origin.cell_from == CellFrom::series;
    if (!is_series) origin.cell_from = CellFrom::setting;
    if (std::holds_alternative<WholeCell>(cut)) {
        if (!is_series) plan.cut = GridCut{{probe.size()}};
        return;
    }
    if (page == 0) plan.cut = RegionCut{.sizes_may_differ = true};
    plan.count = options.overrides.count;
    auto& regions = std::get<RegionCut>(plan.cut);
    std::vector<Rect> rects;
    if (const auto* grid = std::get_if<GridByCount>(&cut)) {
        origin.grid.margin = first_of(options.overrides.margin, options.defaults.margin).value_or(0);
        origin.grid.spacing = first_of(options.overrides.spacing, options.defaults.spacing).value_or(0);
        origin.columns = grid->shape.w;
        regions.drops_blank_end = true;
        rects = rects_of_grid(probe.size(), grid->shape, origin.grid.margin, origin.grid.spacing);
    } else if (const auto* stated = std::get_if<StatedRects>(&cut)) {
        rects = rects_within(*stated, probe.size());
    } else {
        for (std::vector<Rect>& band : probe.islands(options.island_gap)) {
            origin.row_lengths.push_back(count_of(band));
            append(rects, std::move(band));
        }
        if (rects.empty())
            fail(Rule::bad_grid, "the picture is blank, so it has no islands",
                 "use --cell whole, or leave it out with --exclude");
    }
    limits::check_frames("the sprite", count_of(regions.regions) + count_of(rects));
    for (const Rect rect : rects) regions.regions.emplace_back(Region::untrimmed({}, rect)).page = page;
}

}  // namespace celmill

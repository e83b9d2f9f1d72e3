#include "celmill/editor/cut_json.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/choice.h"
#include "celmill/base/json.h"
#include "celmill/detect/detect.h"
#include "celmill/detect/islands.h"
#include "celmill/qa/check_report.h"
#include "celmill/qa/timeline_report.h"
#include "celmill/sprite/grid.h"

namespace celmill::editor {
namespace {

/// The part of the picture that is cut.
Rect area_of(ImageView sheet, const ReadOptions& read) {
    const std::optional<Rect> region = read.open.region;
    return region && sheet.bounds().contains(*region) ? *region : sheet.bounds();
}

Json cells_json(std::span<const Rect> cells, Rect area) {
    Json json = Json::array();
    for (const Rect cell : cells) json.push_back(to_json_list(Rect{area.x + cell.x, area.y + cell.y, cell.w, cell.h}));
    return json;
}

Json grid_values(const Grid& grid) {
    return Json::object({{"cell", Json::array({grid.cell.w, grid.cell.h})},
                         {"margin", Json::array({grid.margin.x, grid.margin.y})},
                         {"spacing", Json::array({grid.spacing.x, grid.spacing.y})}});
}

std::vector<Rect> cells_of_grid(ImageView sheet, const GridCut& cut, Diagnostics& faults) {
    std::vector<Rect> cells;
    if (cut.ignores_remainder || !attempt(faults, {}, [&] { cells = cell_rects(sheet, cut.grid); }))
        succeeds([&] { cells = whole_cell_rects(sheet, cut.grid); });
    return cells;
}

/// The widths and the heights of cell that leave nothing over, for a drag to settle on.
Json snaps_json(Size size, Grid grid) {
    Json widths = Json::array();
    Json heights = Json::array();
    for (int side = 1; side <= std::max(size.w, size.h); ++side) {
        grid.cell = {side, side};
        const Size extent = grid_extent(size, grid);
        if (extent.w == size.w) widths.push_back(side);
        if (extent.h == size.h) heights.push_back(side);
    }
    return Json::array({std::move(widths), std::move(heights)});
}

bool is_cut_into_islands(const SpritePlan& plan) {
    return !plan.origin.row_lengths.empty();
}

std::string_view way_of(const Item& item, const ReadOptions& read, Size size) {
    if (item.plan) {
        if (std::holds_alternative<JoinedParts>(item.plan->cut)) return "joined";
        if (std::holds_alternative<MapCut>(item.plan->cut)) return "map";
        const CellFrom from = item.plan->origin.cell_from;
        if (from == CellFrom::series || from == CellFrom::atlas || size.area() == 0) return name_of(from);
        if (is_cut_into_islands(*item.plan)) return "islands";
    }
    if (read.overrides.cut_as<StatedRects>() != nullptr) return "rects";
    if (!item.plan) return read.overrides.cut_as<Islands>() != nullptr ? "islands" : "grid";
    const auto* cut = std::get_if<GridCut>(&item.plan->cut);
    const bool is_whole = cut != nullptr ? cut->grid.cell == size && !read.overrides.cell
                                         : std::holds_alternative<WholePictures>(item.plan->cut);
    return is_whole ? "whole" : "grid";
}

/// One way to cut a sheet: by a grid, which may be of one cell, or else into islands.
using Answer = std::optional<Grid>;

std::optional<Answer> present_answer(const SpritePlan& plan) {
    if (is_cut_into_islands(plan)) return Answer();
    const auto* cut = std::get_if<GridCut>(&plan.cut);
    return cut == nullptr ? std::nullopt : std::optional(Answer(cut->grid));
}

/// Whether an answer for a sheet of `size` would do for another, about which nobody has decided.
bool suits(const Answer& answer, Size size, const Item& other) {
    const SpritePlan& plan = *other.plan;
    const std::optional<Guess>& guess = plan.origin.guess;
    if (plan.pictures.size() != 1 || (!guess && !plan.settings->read.is_unconfirmed)) return false;
    const Size own_size = plan.pictures[0].header.size;
    const Answer own = answer && answer->cell == size ? Answer(Grid{own_size}) : answer;
    if (present_answer(plan) == std::optional(own)) return true;
    if (!other.is_doubtful()) return false;
    if (!answer) return own_size == size || (guess && guess->offers_islands);
    return own_size == size || (own == answer && guess && std::ranges::count(guess->candidates, *own) > 0);
}

Json similar_json(const Catalogue& catalogue, const Item& item, const std::function<bool(const Item&)>& is_similar) {
    Json names = Json::array();
    for (const auto& [name, other] : catalogue.items()) {
        if (name != item.name && other.plan && folder_of(name) == folder_of(item.name) && is_similar(other))
            names.push_back(name);
    }
    return names;
}

Json series_choices(const Catalogue& catalogue, const Item& item) {
    const Json similar = similar_json(catalogue, item, [](const Item& other) {
        return other.is_doubtful() && other.plan->origin.cell_from == CellFrom::series;
    });
    const auto choice = [&](const std::string& label, std::string_view series) {
        return Json::object({{"label", label},
                             {"values", Json::object({{"series", series}})},
                             {"cells", Json::array()},
                             {"similar", similar}});
    };
    const std::size_t files = item.plan->pictures.size();
    return Json::array(
        {choice(fmt::format("one sprite of {} files", files), "on"), choice(fmt::format("{} sprites", files), "off")});
}

std::vector<Answer> answers_for(const Item& item, ImageView picture) {
    const SpritePlan& plan = *item.plan;
    std::vector<Answer> answers;
    const auto add = [&](const Answer& answer) {
        if (std::ranges::count(answers, answer) == 0) answers.push_back(answer);
    };
    if (const std::optional<Answer> present = present_answer(plan)) add(*present);
    if (answers.empty()) return answers;
    const std::optional<Guess> guess = plan.settings->read.is_unconfirmed ? detect_grid(picture) : plan.origin.guess;
    if (!guess) return answers;
    if (guess->offers_islands) add(std::nullopt);
    for (const Grid& grid : guess->candidates) add(grid);
    if (!item.is_doubtful()) return answers;
    add(Grid{picture.size()});
    add(std::nullopt);
    return answers;
}

}  // namespace

Json cut_json(const Item& item, const ReadOptions& read, const std::optional<Frame>& sheet) {
    const Rect area = sheet ? area_of(sheet->pixels, read) : Rect();
    Grid grid = read.overrides.grid_of(read.overrides.cell.value_or(area.size()));
    std::vector<Rect> cells;
    std::vector<std::string> names;
    Diagnostics faults;
    const std::string_view way = way_of(item, read, area.size());
    if (way == "rects") {
        for (const Box& box : read.overrides.cut_as<StatedRects>()->rects) {
            cells.push_back(box.rect);
            if (!box.name.empty()) names.push_back(box.name);
        }
    } else if (const auto* cut = item.plan ? std::get_if<GridCut>(&item.plan->cut) : nullptr; cut != nullptr && sheet) {
        grid = cut->grid;
        cells = cells_of_grid(sheet->pixels.part(area), *cut, faults);
    } else if (const auto* regions = item.plan ? std::get_if<RegionCut>(&item.plan->cut) : nullptr;
               regions != nullptr && sheet) {
        for (const Region& region : regions->regions) cells.push_back(region.stored_rect());
        if (way == "grid") grid = {cells[0].size(), item.plan->origin.grid.margin, item.plan->origin.grid.spacing};
    } else if (item.plan && sheet) {
        cells = {Rect::at({}, area.size())};
    }
    return Json::object({{"way", way},
                         {"grid", grid_values(grid)},
                         {"area", to_json_list(area)},
                         {"region", read.open.region ? to_json_list(*read.open.region) : Json()},
                         {"cells", cells_json(cells, area)},
                         {"names", names},
                         {"snaps", snaps_json(area.size(), grid)},
                         {"fault", faults.empty() ? Json() : finding_json(faults[0])}});
}

Json choices_json(const Catalogue& catalogue, const Item& item, const std::optional<Frame>& sheet) {
    Json choices = Json::array();
    if (!item.plan) return choices;
    if (item.plan->origin.cell_from == CellFrom::series)
        return item.is_doubtful() ? series_choices(catalogue, item) : choices;
    if (!sheet || item.plan->origin.cell_from == CellFrom::atlas) return choices;
    const Rect area = area_of(sheet->pixels, item.plan->settings->read);
    const ImageView picture = sheet->pixels.part(area);
    for (const Answer& answer : answers_for(item, picture)) {
        std::vector<Rect> cells;
        Diagnostics unfit;
        if (answer) {
            cells = cells_of_grid(picture, {*answer}, unfit);
        } else {
            attempt(unfit, {}, [&] {
                for (std::vector<Rect>& band : find_islands(picture, item.plan->settings->read.island_gap))
                    append(cells, std::move(band));
            });
        }
        if (!choices.empty() && (!unfit.empty() || (!answer && cells.size() < 2))) continue;
        const bool is_grid = answer && answer->cell != area.size();
        choices.push_back(Json::object(
            {{"label", is_grid  ? to_text(*answer)
                       : answer ? "one frame"
                                : plural(count_of(cells), "island")},
             {"values", is_grid ? grid_values(*answer) : Json::object({{"cell", answer ? "whole" : "islands"}})},
             {"cells", cells_json(cells, area)},
             {"similar",
              similar_json(catalogue, item, [&](const Item& other) { return suits(answer, area.size(), other); })}}));
    }
    return choices;
}

}  // namespace celmill::editor

#include "celmill/plan/sibling_clues.h"

#include "celmill/sprite/grid.h"

namespace celmill {
namespace {

/// `grid`, in a copy of its picture that is `to` wide in place of `from`; empty unless it is in whole pixels there.
std::optional<Grid> scaled_grid(Grid grid, int from, int to) {
    for (int* const length :
         {&grid.cell.w, &grid.cell.h, &grid.margin.x, &grid.margin.y, &grid.spacing.x, &grid.spacing.y}) {
        if (std::int64_t{*length} * to % from != 0) return std::nullopt;
        *length = static_cast<int>(std::int64_t{*length} * to / from);
    }
    return grid;
}

std::optional<Grid> grid_of_a_copy(std::span<const ArtFile> namesakes, Size size, NameHint name,
                                   const OpenOptions& options, const PlanContext& context) {
    for (const ArtFile& file : namesakes) {
        PictureProbe copy(context, file, options);
        std::optional<Guess> found;
        succeeds([&] {
            const Size other = copy.size();
            if (other != size && std::int64_t{other.w} * size.h == std::int64_t{other.h} * size.w)
                found = copy.guess({.name = name});
        });
        if (found && !is_doubtful(*found)) return scaled_grid(found->candidates[0], copy.size().w, size.w);
    }
    return std::nullopt;
}

}  // namespace

std::optional<Guess> guess_with_siblings(const Source& source, const ArtFile& file, PictureProbe& probe, Clues clues,
                                         const PlanContext& context) {
    const OpenOptions options{.max_pixels = probe.options().max_pixels};
    std::vector<Size> cells = source.siblings->named_cells;
    int stills = 0;
    int sheets = 0;
    int likely_sheets = 0;
    int padded = 0;
    for (const ArtFile& other : source.siblings->sheets) {
        if (other.path == file.path) continue;
        PictureProbe sibling(context, other, options);
        std::optional<Guess> found;
        const Clues own{.name = hint_in_name(other.stem(), source.siblings->folder_name)};
        if (!succeeds([&] { found = sibling.guess(own); }) || !found) continue;
        const Grid& grid = found->candidates[0];
        const bool is_sheet = grid.cell != sibling.size();
        likely_sheets += is_sheet;
        padded += grid == Grid{grid.cell} && grid_extent(sibling.size(), grid) != sibling.size();
        if (is_doubtful(*found)) continue;
        ++(is_sheet ? sheets : stills);
        if (is_sheet) cells.push_back(grid.cell);
    }
    clues.folder_cells = cells;
    clues.among_stills = stills >= 3 && sheets == 0;
    clues.among_padded = padded >= 2 && 3 * padded >= likely_sheets;
    if (source.copies) clues.copy_grid = grid_of_a_copy(*source.copies, probe.size(), clues.name, options, context);
    return probe.guess(clues);
}

}  // namespace celmill

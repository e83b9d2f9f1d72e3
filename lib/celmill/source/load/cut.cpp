#include "celmill/source/load/cut.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/image/transform.h"
#include "celmill/source/grid.h"
#include "celmill/source/load/animate.h"
#include "celmill/source/sidecar.h"

namespace celmill {
namespace {

/// A build may plan from stored headers, and a file may be saved again at any moment.
Frame as_planned(Frame frame, const PlannedPicture& picture) {
    if (frame.pixels.size() == picture.header.size) return frame;
    fail_at(picture.file->file().path.generic_string(), Rule::bad_image, "the file changed while it was being read",
            "run celmill again");
}

Frame whole_sheet(const PlannedPicture& picture) {
    return as_planned(picture.file->first_frame(), picture);
}

UnevenFrames held_frames(std::vector<Frame> frames) {
    UnevenFrames held;
    for (const Frame& frame : frames) held.sizes.push_back(frame.pixels.size());
    held.read = [frames = std::move(frames)](int index) { return frames[index]; };
    return held;
}

UnevenFrames whole_pictures(const SpritePlan& plan, Origin& origin) {
    UnevenFrames frames;
    std::vector<std::pair<int, int>> places;
    for (int p = 0; p < count_of(plan.pictures); ++p) {
        const PlannedPicture& picture = plan.pictures[p];
        limits::check_frames("the sprite", count_of(places) + picture.header.frames);
        // Its frames build on each other, so they need one decoder.
        if (picture.header.frames > 1) picture.file->open();
        for (int f = 0; f < picture.header.frames && count_of(places) != plan.count; ++f) {
            places.emplace_back(p, f);
            frames.sizes.push_back(picture.header.size);
            origin.frames.push_back({picture.file->file().path.generic_string()});
        }
    }
    frames.read = [pictures = plan.pictures, places = std::move(places)](int index) {
        const auto [p, f] = places[index];
        return as_planned(pictures[p].file->frame(f), pictures[p]);
    };
    return frames;
}

/// The stated number of cells, or those up to the last that is drawn or played.
std::vector<Rect> cells_in_use(ImageView sheet, const Grid& grid, const SpritePlan& plan) {
    std::vector<Rect> cells = cell_rects(sheet, grid);
    if (plan.count > count_of(cells)) {
        fail(Rule::bad_grid,
             fmt::format("{} frames are stated, but {} has {} of {}", *plan.count, to_text(sheet.size()),
                         plural(count_of(cells), "cell"), to_text(grid.cell)),
             "correct the count or the cell");
    }
    cells.resize(plan.count ? *plan.count
                            : std::clamp(frames_played(plan.metadata, plan.options), count_to_last_drawn(sheet, cells),
                                         count_of(cells)));
    return cells;
}

UnevenFrames cut_sheet(const SpritePlan& plan, const Grid& grid, Origin& origin) {
    const ArtFile& file = plan.pictures[0].file->file();
    const Frame sheet = whole_sheet(plan.pictures[0]);
    std::vector<Rect> cells;
    try {
        cells = cells_in_use(sheet.pixels, grid, plan);
    } catch (const Error& error) {
        if (origin.cell_from != CellFrom::sidecar) throw;
        fail_sidecar_mismatch(plan.text->path.generic_string(), file.name, error);
    }
    origin.grid = grid;
    origin.columns = std::min(count_of(cells), grid_shape(sheet.pixels.size(), grid).w);
    const std::string path = file.path.generic_string();
    for (const Rect cell : cells) origin.frames.push_back({path, cell});
    return {std::vector(cells.size(), grid.cell), [sheet, cells](int index) { return sheet.part(cells[index]); }};
}

/// Each picture that the grid divides gives its cells, and any other its own frames.
UnevenFrames cut_series(const SpritePlan& plan, const Grid& grid, Origin& origin, Workers& workers) {
    workers.for_each(count_of(plan.pictures), [&](int i) { whole_sheet(plan.pictures[i]); });
    std::vector<Frame> frames;
    for (const PlannedPicture& picture : plan.pictures) {
        const Frame sheet = whole_sheet(picture);
        const std::string path = picture.file->file().path.generic_string();
        if (picture.header.frames == 1 && grid_shape(picture.header.size, grid).area() > 1 &&
            grid_fits(sheet.pixels, grid)) {
            const std::vector<Rect> cells = cell_rects(sheet.pixels, grid);
            for (const Rect cell : std::span(cells).first(count_to_last_drawn(sheet.pixels, cells))) {
                frames.push_back(sheet.part(cell));
                origin.frames.push_back({path, cell});
            }
        } else {
            for (int f = 0; f < picture.header.frames; ++f) frames.push_back(picture.file->frame(f));
            origin.frames.resize(frames.size(), {path});
        }
        limits::check_frames("the sprite", count_of(frames));
    }
    frames.resize(std::min(plan.count.value_or(limits::frames), count_of(frames)));
    origin.frames.resize(frames.size());
    return held_frames(std::move(frames));
}

Frame unpack(const Frame& page, const Region& region) {
    const Rect stored = region.stored_rect();
    Frame frame = stored.empty() ? Frame{} : page.part(stored);
    if (region.turned) frame = Frame::of(turned_left(frame.pixels));
    if (frame.pixels.size() == region.frame_size() && region.offset == Point{}) return frame;
    Image whole(region.frame_size());
    whole.paste(frame.pixels, region.offset);
    return Frame::of(std::move(whole));
}

UnevenFrames cut_regions(const SpritePlan& plan, const std::vector<Region>& regions, Origin& origin) {
    limits::check_frames("the sprite", count_of(regions));
    std::vector<Frame> pages;
    for (const PlannedPicture& picture : plan.pictures) pages.push_back(whole_sheet(picture));
    UnevenFrames frames{
        .read = [pages, regions](int index) { return unpack(pages[regions[index].page], regions[index]); }};
    for (const Region& region : regions) {
        const Rect stored = region.stored_rect();
        frames.sizes.push_back(region.frame_size());
        origin.frames.push_back({plan.pictures[region.page].file->file().path.generic_string(),
                                 stored.empty() ? std::nullopt : std::optional(stored)});
    }
    return frames;
}

}  // namespace

UnevenFrames cut_frames(const SpritePlan& plan, Origin& origin, Workers& workers) {
    if (const auto* atlas = std::get_if<RegionCut>(&plan.cut)) return cut_regions(plan, atlas->regions, origin);
    const auto* sheet = std::get_if<GridCut>(&plan.cut);
    if (sheet == nullptr) return whole_pictures(plan, origin);
    return origin.cell_from == CellFrom::series ? cut_series(plan, sheet->grid, origin, workers)
                                                : cut_sheet(plan, sheet->grid, origin);
}

}  // namespace celmill

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/image/transform.h"
#include "celmill/import/atlas_file.h"
#include "celmill/import/sidecar.h"
#include "celmill/load/steps.h"
#include "celmill/sprite/grid.h"
#include "celmill/sprite/transform.h"

namespace celmill {
namespace {

/// A build may plan from stored headers, and a file may be saved again at any moment.
Frame as_planned(Frame frame, const PlannedPicture& picture) {
    if (frame.pixels.size() == picture.header.size) return frame;
    fail_changed(picture.file->file().path);
}

Frame whole_sheet(const PlannedPicture& picture) {
    return as_planned(picture.file->first_frame(), picture);
}

using Pictures = std::vector<PlannedPicture>;

void check_companion(const PlannedCompanion& companion, const Pictures& own) {
    const auto shape = [](const PictureHeader& header) {
        return header.frames == 1 ? to_text(header.size)
                                  : fmt::format("{} frames of {}", header.frames, to_text(header.size));
    };
    for (std::size_t i = 0; i < own.size(); ++i) {
        const ArtFile& file = own[i].file->file();
        PictureFile* const beside = companion.pictures[i].file.get();
        if (beside == nullptr) {
            fail_at(file.path, Rule::missing_art,
                    fmt::format("it has no {} companion, but other pictures of its sprite have", companion.name),
                    fmt::format("add {}_{}.png beside it", file.stem(), companion.name));
        }
        const PictureHeader header = beside->header();
        if (header.size != own[i].header.size || header.frames != own[i].header.frames) {
            fail_at(beside->file().path, Rule::bad_image,
                    fmt::format("it is {}, but {}, which it goes with, is {}", shape(header), file.name,
                                shape(own[i].header)),
                    "export both alike");
        }
        // The files of a long series are read again, one by one.
        if (own.size() > 1 && header.frames == 1 && !beside->is_decoded()) beside->release();
    }
}

/// Cuts the plan's own pictures, and those of each companion at the same places.
void set_readers(UnevenFrames& frames, const SpritePlan& plan,
                 const std::function<Frames::Reader(const Pictures&)>& reader_of) {
    frames.read = reader_of(plan.pictures);
    for (const PlannedCompanion& companion : plan.companions) {
        check_companion(companion, plan.pictures);
        frames.companions.emplace_back(companion.name, reader_of(companion.pictures));
    }
}

FrameOrigin frame_origin(const ArtFile& file, std::optional<Rect> rect = {}) {
    return {.file = file.path, .rect = rect, .name = file.below_art()};
}

UnevenFrames whole_pictures(const SpritePlan& plan, WholePictures cut, Origin& origin) {
    std::int64_t total = 0;
    for (const PlannedPicture& picture : plan.pictures) total += picture.header.frames;
    limits::check_frames("the sprite", std::min<std::int64_t>(total, plan.count ? *plan.count : total));
    UnevenFrames frames{.sizes_may_differ = cut.sizes_may_differ};
    std::vector<std::pair<int, int>> places;
    for (int p = 0; p < count_of(plan.pictures); ++p) {
        const PlannedPicture& picture = plan.pictures[p];
        // Its frames build on each other, so they need one decoder.
        if (picture.header.frames > 1) picture.file->open();
        for (int f = 0; f < picture.header.frames && count_of(places) != plan.count; ++f) {
            places.emplace_back(p, f);
            frames.sizes.push_back(picture.header.size);
            origin.frames.push_back(frame_origin(picture.file->file()));
        }
    }
    set_readers(frames, plan, [&](const Pictures& pictures) {
        return [pictures, places](int index) {
            const auto [p, f] = places[index];
            return as_planned(pictures[p].file->frame(f), pictures[p]);
        };
    });
    return frames;
}

/// How many cells a sheet has frames in, if no count is stated.
int cells_with_frames(ImageView sheet, std::span<const Rect> cells, const ReadOptions& options) {
    return options.keeps_blank_cells ? count_of(cells) : count_to_last_drawn(sheet, cells);
}

/// The stated number of `cells`, or those up to the last that is drawn or played.
std::vector<Rect> cells_in_use(ImageView sheet, std::vector<Rect> cells, const SpritePlan& plan, bool is_tileset) {
    // Tiled counts tiles from the picture, so a tileset's own count only says how many blank ones to keep.
    const bool count_is_exact = plan.count && (!is_tileset || plan.settings->read.overrides.count);
    if (count_is_exact && *plan.count > count_of(cells)) {
        fail(Rule::bad_grid,
             fmt::format("{} frames are stated, but {} has {} of {}", *plan.count, to_text(sheet.size()),
                         plural(count_of(cells), "cell"), to_text(cells[0].size())),
             "correct the count or the cell");
    }
    const auto columns = static_cast<int>(std::ranges::count(cells, cells[0].y, &Rect::y));
    const int needed = std::max(plan.count.value_or(0), frames_played(plan.metadata, plan.settings->read, columns));
    cells.resize(count_is_exact
                     ? *plan.count
                     : std::clamp(needed, cells_with_frames(sheet, cells, plan.settings->read), count_of(cells)));
    return cells;
}

std::optional<Diagnostic> short_cell(std::span<const Rect> cells, Size cell, Rect region) {
    Size lacking;
    for (const Rect each : cells) lacking = enclosing(lacking, Size{cell.w - each.w, cell.h - each.h});
    std::vector<std::string> faults;
    if (lacking.w > 0) faults.push_back("the last column lacks " + plural(lacking.w, "pixel"));
    if (lacking.h > 0) faults.push_back("the last row lacks " + plural(lacking.h, "pixel"));
    if (faults.empty()) return std::nullopt;
    Diagnostic padded =
        warning(Rule::short_cell, fmt::format("{}; those cells are padded to {}", join(faults, " and "), to_text(cell)),
                "enlarge the picture's canvas to whole cells, or correct --cell");
    const auto short_one = std::ranges::find_if(cells, [&](Rect each) { return each.w < cell.w; });
    if (short_one != cells.end() && short_one != cells.begin() && cells.back().y != cells[0].y) {
        padded.message +=
            ". An engine drops that column, so from the second row on its frame numbers differ from these";
        padded.hint += fmt::format("; to number frames as an engine does, use --region {},{},{},{}", region.x, region.y,
                                   short_one->x, region.h);
    }
    return padded;
}

UnevenFrames cut_sheet(const SpritePlan& plan, const GridCut& cut, Origin& origin, Diagnostics& diagnostics) {
    const ArtFile& file = plan.pictures[0].file->file();
    const Frame sheet = whole_sheet(plan.pictures[0]);
    std::vector<Rect> cells;
    try {
        cells = cut.ignores_remainder ? whole_cell_rects(sheet.pixels, cut.grid)
                                      : cell_rects(sheet.pixels, cut.grid, plan.count);
        cells = cells_in_use(sheet.pixels, std::move(cells), plan, cut.ignores_remainder);
    } catch (const Error& error) {
        if (origin.cell_from != CellFrom::sidecar) throw;
        fail_sidecar_mismatch(plan.text->path, file.name, error);
    }
    origin.grid = cut.grid;
    origin.columns = static_cast<int>(std::ranges::count(cells, cells[0].y, &Rect::y));
    const std::string path = file.path;
    for (const Rect cell : cells) origin.frames.push_back(frame_origin(file, cell));
    const Size size = cut.grid.cell;
    if (std::optional<Diagnostic> padded =
            short_cell(cells, size, plan.settings->read.open.region.value_or(sheet.pixels.bounds()))) {
        padded->file = path;
        padded->sprite = plan.name;
        diagnostics.push_back(std::move(*padded));
    }
    UnevenFrames frames{std::vector(cells.size(), size)};
    set_readers(frames, plan, [&](const Pictures& pictures) {
        return [whole = whole_sheet(pictures[0]), cells, size](int index) {
            return placed_in(size, whole.part(cells[index]), {});
        };
    });
    return frames;
}

/// Each sheet gives its cells, and any other picture its own frames.
UnevenFrames cut_series(const SpritePlan& plan, const Grid& grid, Origin& origin, Workers& workers) {
    workers.for_each(count_of(plan.pictures), [&](int i) { whole_sheet(plan.pictures[i]); });
    struct Place {
        int picture = 0;
        int frame = 0;
        Rect cell;
    };
    std::vector<Place> places;
    std::int64_t total = 0;  // Past the limit they are only counted, for the message.
    for (int p = 0; p < count_of(plan.pictures); ++p) {
        const PlannedPicture& picture = plan.pictures[p];
        const Frame sheet = whole_sheet(picture);
        const ArtFile& file = picture.file->file();
        if (picture.is_sheet) {
            const std::vector<Rect> cells = cell_rects(sheet.pixels, grid);
            const int count = cells_with_frames(sheet.pixels, cells, plan.settings->read);
            total += count;
            if (total > limits::frames) continue;
            for (const Rect cell : std::span(cells).first(count)) {
                places.push_back({p, 0, cell});
                origin.frames.push_back(frame_origin(file, cell));
            }
        } else {
            total += picture.header.frames;
            if (total > limits::frames) continue;
            for (int f = 0; f < picture.header.frames; ++f) places.push_back({p, f, sheet.pixels.bounds()});
            origin.frames.resize(places.size(), frame_origin(file));
        }
    }
    limits::check_frames("the sprite", total);
    places.resize(std::min(plan.count.value_or(limits::frames), count_of(places)));
    origin.frames.resize(places.size());
    UnevenFrames frames;
    for (const Place& place : places) frames.sizes.push_back(place.cell.size());
    set_readers(frames, plan, [&](const Pictures& pictures) {
        std::vector<Frame> held;
        for (const Place& place : places) {
            const PlannedPicture& picture = pictures[place.picture];
            const Frame whole =
                place.frame == 0 ? whole_sheet(picture) : as_planned(picture.file->frame(place.frame), picture);
            held.push_back(whole.part(place.cell));
        }
        return [held = std::move(held)](int index) { return held[index]; };
    });
    return frames;
}

Frame unpack(const Frame& page, const Region& region) {
    const Rect stored = region.stored_rect();
    Frame frame = stored.empty() ? Frame{} : page.part(stored);
    if (!stored.empty() && !region.triangles.empty()) frame = Frame::of(inside_triangles(page.pixels, region));
    if (region.turned) frame = Frame::of(turned_left(frame.pixels));
    if (region.upside_down) frame = Frame::of(flipped(frame.pixels, true, true));
    if (region.flip_x || region.flip_y) frame = Frame::of(flipped(frame.pixels, region.flip_x, region.flip_y));
    return placed_in(region.frame_size(), std::move(frame), region.offset);
}

/// The regions that are frames: of a grid, those in use on each sheet; else all, or the stated number.
std::vector<Region> regions_in_use(const SpritePlan& plan, const RegionCut& cut, std::span<const Frame> pages) {
    std::vector<Region> regions;
    for (int page = 0; cut.drops_blank_end && page < count_of(pages); ++page) {
        const std::size_t per_page = cut.regions.size() / pages.size();
        const std::span own = std::span(cut.regions).subspan(page * per_page, per_page);
        std::vector<Rect> cells;
        for (const Region& region : own) cells.push_back(region.rect);
        const ImageView sheet = pages[page].pixels;
        const int used = pages.size() == 1 ? count_of(cells_in_use(sheet, cells, plan, false))
                                           : cells_with_frames(sheet, cells, plan.settings->read);
        regions.insert(regions.end(), own.begin(), own.begin() + used);
    }
    if (!cut.drops_blank_end) regions = cut.regions;
    if (plan.count && *plan.count < count_of(regions)) regions.resize(*plan.count);
    return regions;
}

UnevenFrames cut_regions(const SpritePlan& plan, const RegionCut& cut, Origin& origin) {
    limits::check_frames("the sprite", count_of(cut.regions));
    const auto pages_of = [](const Pictures& pictures) {
        std::vector<Frame> pages;
        for (const PlannedPicture& picture : pictures) pages.push_back(whole_sheet(picture));
        return pages;
    };
    const std::vector<Region> regions = regions_in_use(plan, cut, pages_of(plan.pictures));
    UnevenFrames frames;
    set_readers(frames, plan, [&](const Pictures& pictures) {
        return [pages = pages_of(pictures), regions](int index) {
            return unpack(pages[regions[index].page], regions[index]);
        };
    });
    // A packer that turns a region moves its normals and leaves their directions, so only mirror images are corrected.
    for (auto& [name, read] : frames.companions) {
        if (!is_normal_map(name)) continue;
        read = [unpacked = read, regions](int index) {
            return with_mirrored_normals(unpacked(index), regions[index].flip_x, regions[index].flip_y);
        };
    }
    frames.sizes_may_differ = cut.sizes_may_differ;
    for (const Region& region : regions) {
        const Rect stored = region.stored_rect();
        frames.sizes.push_back(region.frame_size());
        origin.frames.push_back(frame_origin(plan.pictures[region.page].file->file(),
                                             stored.empty() ? std::nullopt : std::optional(stored)));
        if (origin.cell_from == CellFrom::atlas && !region.name.empty()) origin.frames.back().name = region.name;
    }
    return frames;
}

}  // namespace

UnevenFrames cut_frames(const SpritePlan& plan, Origin& origin, Workers& workers, Diagnostics& diagnostics) {
    if (const auto* atlas = std::get_if<RegionCut>(&plan.cut)) return cut_regions(plan, *atlas, origin);
    const auto* sheet = std::get_if<GridCut>(&plan.cut);
    if (sheet == nullptr) return whole_pictures(plan, std::get<WholePictures>(plan.cut), origin);
    return origin.cell_from == CellFrom::series ? cut_series(plan, sheet->grid, origin, workers)
                                                : cut_sheet(plan, *sheet, origin, diagnostics);
}

}  // namespace celmill

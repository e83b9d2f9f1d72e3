#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/import/aseprite/aseprite.h"
#include "celmill/plan/plan_group.h"
#include "celmill/sprite/grid.h"
#include "celmill/sprite/sprite.h"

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

std::vector<Rect> rects_within(const StatedRects& stated, Size size, const ReadOptions& options) {
    std::vector<Rect> rects;
    std::int64_t pixels = 0;
    for (const Box& box : stated.rects()) {
        if (!Rect::at({}, size).contains(box.rect)) {
            fail(Rule::bad_grid,
                 fmt::format("{}, has {}, which lies outside the picture", stated.place, to_text(box.rect)),
                 fmt::format("each is [x, y, w, h], with x + w up to {} and y + h up to {}", size.w, size.h));
        }
        rects.push_back(box.rect);
        pixels += box.rect.size().area();
    }
    // Rectangles may overlap. Frames that are resized are held to the limit at their new size.
    if (!options.fit && options.scale.is_one())
        limits::check_pixels(stated.place + ",", pixels, options.open.max_pixels);
    return rects;
}

/// `grid`, in a copy of its picture that is `to` wide in place of `from`; empty unless it is in whole pixels there.
std::optional<Grid> scaled_grid(Grid grid, int from, int to) {
    for (int* const length :
         {&grid.cell.w, &grid.cell.h, &grid.margin.x, &grid.margin.y, &grid.spacing.x, &grid.spacing.y}) {
        if (std::int64_t{*length} * to % from != 0) return std::nullopt;
        *length = static_cast<int>(std::int64_t{*length} * to / from);
    }
    return grid;
}

std::optional<Grid> grid_of_a_copy(std::span<const ArtFile> copies, Size size, NameHint name,
                                   const OpenOptions& options, const PlanContext& context) {
    for (const ArtFile& file : copies) {
        PictureProbe copy(context.probes, file, options);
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

/// Guesses a picture's grid again, knowing what detection makes of the pictures beside it and of its copies at other
/// scales. Their faults are left for their own sprites to report.
std::optional<Guess> guess_with_siblings(const FileGroup& group, const ArtFile& file, PictureProbe& probe, Clues clues,
                                         const PlanContext& context) {
    const OpenOptions options{.max_pixels = probe.options().max_pixels};
    std::vector<Size> cells = group.siblings->named_cells;
    int stills = 0;
    int sheets = 0;
    int padded = 0;
    for (const ArtFile& other : group.siblings->sheets) {
        if (other.path == file.path) continue;
        PictureProbe sibling(context.probes, other, options);
        std::optional<Guess> found;
        const Clues own{.name = hint_in_name(other.stem(), group.siblings->folder_name)};
        if (!succeeds([&] { found = sibling.guess(own); }) || !found) continue;
        const Grid& grid = found->candidates[0];
        sheets += grid.cell != sibling.size();
        padded += grid == Grid{grid.cell} && grid_extent(sibling.size(), grid) != sibling.size();
        stills += found->verdict == Verdict::single;
        if (found->verdict == Verdict::grid) cells.push_back(grid.cell);
    }
    clues.folder_cells = cells;
    clues.among_stills = stills >= 3 && sheets == 0;
    clues.among_padded = padded >= 2 && 3 * padded >= sheets;
    if (group.copies) clues.copy_grid = grid_of_a_copy(*group.copies, probe.size(), clues.name, options, context);
    return probe.guess(clues);
}

std::string flags_for(const Grid& grid) {
    std::string flags = "--cell " + to_text(grid.cell);
    if (grid.margin != 0) flags += fmt::format(" --margin {}", to_text(grid.margin));
    if (grid.spacing != 0) flags += fmt::format(" --spacing {}", to_text(grid.spacing));
    return flags;
}

/// For a picture that stays as it was drawn, though it may be a sheet.
Diagnostic left_whole(const Guess& guess, Size picture) {
    std::vector<Grid> grids = guess.candidates;
    std::erase(grids, Grid{picture});
    std::vector<std::string> cells;
    for (const Grid& grid : grids) cells.push_back(to_text(grid));
    std::string doubt =
        guess.offers_islands ? "it seems to be figures that lie apart, with no grid" : "it may be a sheet";
    if (!cells.empty()) doubt += (guess.offers_islands ? "; it may be a sheet of " : " of ") + join(cells, " or ");
    return warning(Rule::cell_guess, fmt::format("read as one frame of {}, but {}", to_text(picture), doubt),
                   fmt::format("cut it with {}, or keep one frame with --cell whole; "
                               "'celmill edit' sets either for this picture alone",
                               guess.offers_islands || grids.empty() ? "--cell islands" : flags_for(grids[0])));
}

/// For a sheet that is cut by its likeliest grid. A build makes it an error.
Diagnostic unknown_cell(const Guess& guess, Size picture, std::string doubt) {
    std::vector<std::string> rivals;
    for (const Grid& grid : std::span(guess.candidates).subspan(1)) {
        if (grid.cell != picture) rivals.push_back(to_text(grid));
    }
    if (!rivals.empty()) doubt += "; it may be " + join(rivals, " or ");
    return warning(Rule::cell_guess, fmt::format("the cell is a guess: {}{}", to_text(guess.candidates[0]), doubt),
                   fmt::format("choose it with 'celmill edit', write the guess down with 'celmill init', give every "
                               "sheet {}, or take the likeliest cell with --allow cell-guess",
                               flags_for(guess.candidates[0])));
}

/// A size in the name that divides the picture in one direction only was most likely meant as its cell.
std::optional<Diagnostic> named_cell_misfit(std::optional<Size> named, Size picture, Size guessed) {
    if (!named || *named == guessed || grid_shape(picture, {*named}).area() < 2) return std::nullopt;
    const bool fits_across = picture.w % named->w == 0;
    if (fits_across == (picture.h % named->h == 0)) return std::nullopt;
    return warning(
        Rule::cell_guess,
        fmt::format("its {} of {} does not divide by the {} in its name, so it is read as {} of {}",
                    fits_across ? "height" : "width", fits_across ? picture.h : picture.w,
                    fits_across ? named->h : named->w, guessed == picture ? "one frame" : "cells", to_text(guessed)),
        "correct the picture's canvas or its name, or settle it with 'celmill edit'");
}

/// Rows that do not divide a picture's height are in no grid, so a sheet of them is taken for one row of tall cells.
/// Returns "3 rows" or the like for such a cell.
std::optional<std::string> bands_in_long_cell(PictureProbe& probe, Size cell) {
    constexpr int least_bands = 3;
    const Size size = probe.size();
    const bool is_tall = cell.h == size.h && cell.w < size.w && cell.h > 2 * cell.w;
    const bool is_wide = cell.w == size.w && cell.h < size.h && cell.w > 2 * cell.h;
    if (!is_tall && !is_wide) return std::nullopt;
    const Size bands = probe.even_bands();
    const int count = is_tall ? bands.h : bands.w;
    if (count < least_bands) return std::nullopt;
    return plural(count, is_tall ? "row" : "column");
}

/// Chooses how one picture is cut.
class CutChooser {
public:
    CutChooser(const FileGroup& group, const Picture& picture, PictureProbe& probe, const PlanContext& context,
               SpritePlan& plan, Diagnostics& diagnostics)
        : group_(group),
          picture_(picture),
          probe_(probe),
          context_(context),
          plan_(plan),
          diagnostics_(diagnostics),
          overrides_(plan.settings->read.overrides),
          defaults_(plan.settings->read.defaults) {}

    /// The order of precedence: the file's own frames, a flag or a section, the art (its sidecar, an engine's data, its
    /// name), the top of the project file, and last the pixels.
    void choose_cut() {
        const PictureHeader header = probe_.header();
        if (header.frames > 1 || header.is_document) plan_.origin.cell_from = CellFrom::file;
        if (header.frames > 1 || use_nine_patch()) return;
        const std::optional<Sidecar> sidecar = take_sidecar();
        if (use_cell_or_cut(overrides_) || use_art(sidecar) || use_defaults()) return;
        if (plan_.settings->read.is_font() && use_parted_glyphs()) return;
        if (!header.is_document) use_guess();
    }

private:
    std::optional<Gap> margin() const { return first_of(overrides_.margin, defaults_.margin); }
    std::optional<Gap> spacing() const { return first_of(overrides_.spacing, defaults_.spacing); }
    Grid stated_grid(Size cell) const { return {cell, margin().value_or(0), spacing().value_or(0)}; }

    NameHint name_hint() const { return hint_in_name(picture_.file.stem(), group_.siblings->folder_name); }

    void report(Diagnostic doubt) {
        doubt.file = picture_.file.path;
        doubt.sprite = plan_.name;
        diagnostics_.push_back(std::move(doubt));
    }

    void use(const Grid& grid, CellFrom from, std::optional<int> count) {
        plan_.cut = GridCut{grid};
        plan_.count = count;
        plan_.origin.cell_from = from;
    }

    /// Whether the picture is a 9-patch that no stated cut overrides.
    bool use_nine_patch() {
        if (!picture_.stem.grid.is_nine_patch || overrides_.cut ||
            (overrides_.cell && probe_.fits(overrides_.grid_of(*overrides_.cell))))
            return false;
        const std::optional<NinePatch> patch = probe_.nine_patch();
        if (!patch) return false;
        const Size inner{probe_.size().w - 2, probe_.size().h - 2};
        use({.cell = inner, .margin = 1}, CellFrom::name, {});
        const Slice slice{"slice", {{.bounds = Rect::at({}, inner), .center = patch->center}}};
        add_slices({&slice, 1}, plan_.metadata, diagnostics_);
        if (patch->content) plan_.metadata.boxes.push_back({"slice.content", *patch->content});
        if (patch->stretches_in_parts) {
            diagnostics_.push_back(warning(Rule::partly_read,
                                           "the 9-patch stretches in several parts, which are read as one",
                                           "draw one unbroken guide along the top, and one down the left"));
        }
        return true;
    }

    /// A sidecar gives the rate, whatever gives the cut.
    std::optional<Sidecar> take_sidecar() {
        const auto found = read_sidecar(picture_, context_.project.files());
        if (!found) return std::nullopt;
        plan_.metadata.rate = found->first.fps;
        plan_.text = found->second;
        return found->first;
    }

    bool use_cell_or_cut(const ArtSettings& stated) {
        if (stated.cut) {
            plan_stated_cut(*stated.cut, probe_, 0, plan_);
        } else if (stated.cell) {
            use(stated_grid(*stated.cell), CellFrom::setting, stated.count);
        }
        return stated.cut || stated.cell;
    }

    /// A count from a flag or a section wins over whatever gives no cell of its own.
    bool use_art(const std::optional<Sidecar>& sidecar) {
        const std::optional<int> count = overrides_.count;
        if (sidecar && !(count && sidecar->size == probe_.size())) {
            use_sidecar(*sidecar);
            return true;
        }
        const NamedGrid& named = picture_.stem.grid;
        const std::optional<Grid> grid = grid_from_name(named, probe_, overrides_);
        const EnginePicture* known = probe_.options().region ? nullptr : context_.engine.find(picture_.file);
        const bool may_be_whole = !grid && !count && !plan_.settings->read.is_font() && !probe_.header().is_document;
        if (known != nullptr && plan_engine_cut(*known, may_be_whole, probe_, plan_)) return true;
        if (!grid || (count && !named.cell)) return false;
        use(*grid, CellFrom::name, first_of(count, named.count));
        if (grid->cell == probe_.size() && !plan_.count && known == nullptr) question_own_size();
        return true;
    }

    /// A size in the name that is the picture's own may be its cell or only its size. It stays one frame either way.
    void question_own_size() {
        if (probe_.header().is_document) return;
        std::optional<Guess> found = probe_.guess({.name = name_hint()});
        if (!found || (!found->offers_islands && found->candidates[0].cell == probe_.size())) return;
        report(left_whole(*found, probe_.size()));
        plan_.origin.guess = std::move(found);
        plan_.origin.cell_from = CellFrom::single;
    }

    bool use_defaults() {
        if (!overrides_.count && use_cell_or_cut(defaults_)) return true;
        const std::optional<int> count = first_of(overrides_.count, defaults_.count);
        if (count) use(grid_of_count(*count), CellFrom::setting, count);
        return count.has_value();
    }

    void use_sidecar(const Sidecar& sidecar) {
        try {
            const Size cell = sidecar.cell_in(probe_.size());
            use(sidecar.size == probe_.size() ? Grid{cell} : stated_grid(cell), CellFrom::sidecar,
                overrides_.count.value_or(sidecar.count));
        } catch (const Error& error) {
            fail_sidecar_mismatch(plan_.text->path, picture_.file.name, error);
        }
    }

    bool use_parted_glyphs() {
        RegionCut cut;
        Font font;
        Size cell;
        for (const Rect glyph : probe_.parted_glyphs()) {
            cut.regions.push_back(Region::untrimmed({}, glyph));
            font.widths.push_back(glyph.w);
            cell = enclosing(cell, glyph.size());
        }
        if (cut.regions.empty()) return false;
        for (Region& region : cut.regions) region.full = cell;
        font.line_height = cell.h;
        plan_.cut = std::move(cut);
        plan_.metadata.font = std::make_shared<const Font>(std::move(font));
        plan_.origin.cell_from = CellFrom::file;
        return true;
    }

    Grid grid_of_count(int count) {
        // The pixels tell a row from a column or a block. Where they are unclear, or hold more frames, it is a strip.
        const std::optional<Grid> strip = strip_grid(probe_.size(), count, margin().value_or(0), spacing().value_or(0));
        if (strip && count == 1) return *strip;
        const std::optional<Guess> found = probe_.guess({.margin = margin(), .spacing = spacing(), .count = count});
        const std::optional<Guess> unaided = found ? probe_.guess() : std::nullopt;
        if (found && unaided && found->candidates[0] == unaided->candidates[0]) {
            const Grid& grid = found->candidates[0];
            if (!strip || probe_.drawn_cells(grid) <= count) return grid;
        }
        if (strip) return *strip;
        fail(Rule::bad_grid, fmt::format("{} does not divide into {}", to_text(probe_.size()), plural(count, "frame")),
             "correct --count, or give --cell too");
    }

    /// Cuts by the pixels, and reports any doubt about the result.
    void use_guess() {
        const Clues clues{.folder_cells = group_.siblings->named_cells,
                          .name = name_hint(),
                          .margin = margin(),
                          .spacing = spacing()};
        std::optional<Guess> found = probe_.guess(clues);
        if (found && is_doubtful(*found)) found = guess_with_siblings(group_, picture_.file, probe_, clues, context_);
        if (!found) {
            fail(Rule::bad_grid, fmt::format("no grid with that margin and spacing fits {}", to_text(probe_.size())),
                 "give --cell too");
        }
        const Size size = probe_.size();
        Guess& guess = plan_.origin.guess.emplace(std::move(*found));
        const std::optional<std::string> bands = bands_in_long_cell(probe_, guess.candidates[0].cell);
        if (bands) guess.verdict = Verdict::some_grid;
        // A game holds many pictures that it does not use, or that only a script cuts. None of them stops its build.
        const bool stays_whole = guess.verdict == Verdict::perhaps_single ||
                                 (guess.verdict == Verdict::some_grid && context_.is_in_engine_project(picture_.file));
        const Grid grid = stays_whole ? Grid{size} : guess.candidates[0];
        use(grid, grid.cell == size ? CellFrom::single : CellFrom::pixels, {});

        if (auto misfit = named_cell_misfit(picture_.stem.grid.cell, size, grid.cell); misfit && !is_doubtful(guess)) {
            report(std::move(*misfit));
        } else if (stays_whole) {
            Diagnostic doubt = left_whole(guess, size);
            // The engine's data does not cut it either.
            if (context_.is_in_engine_project(picture_.file)) doubt.severity = Severity::note;
            report(std::move(doubt));
        } else if (guess.verdict == Verdict::some_grid) {
            report(unknown_cell(
                guess, size,
                bands ? ", but the art in it stands in " + *bands : fmt::format(" ({}% sure)", guess.confidence)));
        }
    }

    const FileGroup& group_;
    const Picture& picture_;
    PictureProbe& probe_;
    const PlanContext& context_;
    SpritePlan& plan_;
    Diagnostics& diagnostics_;
    const ArtSettings& overrides_;
    const ArtSettings& defaults_;
};

NameFit fit_of_name(const Picture& picture, std::string_view folder_name, PictureProbe& probe,
                    const ArtSettings& overrides, const Project& project) {
    const NamedGrid& named = picture.stem.grid;
    if (named.is_nine_patch) return probe.nine_patch() ? NameFit::cell : NameFit::nothing;
    const std::optional<Grid> grid = grid_from_name(named, probe, {});
    if (grid && named.gap && *named.gap == grid->margin && grid->cell != probe.size()) return NameFit::cell_and_gap;
    if (grid || overrides.cell) return NameFit::cell;
    if (!overrides.margin && !overrides.spacing) return NameFit::nothing;
    // A sprite that the project file names keeps its name.
    const bool is_named = project.has_section(picture_name(picture, folder_name, NameFit::cell));
    return is_named || grid_from_name(named, probe, overrides) ? NameFit::cell : NameFit::nothing;
}

}  // namespace

void plan_picture(const FileGroup& group, const Picture& picture, std::optional<PictureProbe> probe,
                  const PlanContext& context, Plans& plans) {
    const std::string& folder_name = group.siblings->folder_name;
    std::vector<std::string> names = picture_names(picture, folder_name);
    if (!context.is_any_wanted(names)) return append(plans.known_names, std::move(names));
    const auto open_with = [&](const OpenOptions& options) {
        if (!probe || probe->options() != options) probe.emplace(context.probes, picture.file, options);
    };
    const SharedSettings of_likeliest = context.project.resolve(names[0]);
    open_with(of_likeliest->read.open);
    const std::string name = picture_name(
        picture, folder_name, fit_of_name(picture, folder_name, *probe, of_likeliest->read.overrides, context.project));
    if (!context.is_wanted(name)) return plans.known_names.push_back(name);

    SpritePlan plan{.name = name, .folder = group.folder, .settings = context.project.resolve(name)};
    plan.origin.file = picture.file.path;
    plan.origin.passed_over = picture.passed_over;
    open_with(plan.settings->read.open);
    CutChooser(group, picture, *probe, context, plan, plans.diagnostics).choose_cut();
    plan.pictures.push_back(probe->take_for_plan());
    plans.sprites.push_back(std::move(plan));
}

std::optional<std::pair<Sidecar, ArtFile>> read_sidecar(const Picture& picture, const FileSystem& files) {
    for (const ArtFile& file : picture.sidecars) {
        const bool must_be_one = file.extension == "data";
        if (!must_be_one && file.stamp.size > limits::text_bytes &&
            !is_digit(trim(files.read_start(file.path, 64) + "x")[0]))
            continue;
        const std::optional<Sidecar> sidecar =
            blaming(file.path, [&] { return parse_sidecar(read_text(files, file.path)); });
        if (sidecar) return std::pair{*sidecar, file};
        if (must_be_one)
            fail_at(file.path, Rule::bad_sidecar, "it has no line of 'w h count fps'",
                    "write one, such as '64 28 4 8', or delete the file");
    }
    return std::nullopt;
}

std::optional<Grid> grid_from_name(const NamedGrid& named, PictureProbe& picture, const ArtSettings& overrides) {
    if (!named.cell && !named.count) return std::nullopt;
    const Size size = picture.size();
    if (!named.cell) return strip_grid(size, *named.count, overrides.margin.value_or(0), overrides.spacing.value_or(0));
    if (named.density > 1) {
        const NamedGrid in_pixels{Size{named.cell->w * named.density, named.cell->h * named.density}, named.count};
        // If that does not fit, the name counts in pixels already.
        if (const std::optional<Grid> grid = grid_from_name(in_pixels, picture, overrides)) return grid;
    }
    for (const int gap : {named.gap.value_or(0), 0}) {
        const Grid grid{*named.cell, overrides.margin.value_or(gap), overrides.spacing.value_or(gap)};
        const Size shape = grid_shape(size, grid);
        // A gap is believed only if the picture has room for its margins and little more.
        const auto is_snug = [&](int cells, int cell, int length) {
            const int spare = length - gap - cells * (cell + gap);
            return spare >= 0 && spare <= gap;
        };
        const bool gap_holds =
            gap == 0 || (is_snug(shape.w, grid.cell.w, size.w) && is_snug(shape.h, grid.cell.h, size.h));
        if (gap_holds && shape.area() >= named.count.value_or(1) && picture.fits(grid)) return grid;
    }
    return std::nullopt;
}

void plan_stated_cut(const StatedCut& cut, PictureProbe& probe, int page, SpritePlan& plan) {
    const ReadOptions& options = plan.settings->read;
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
        rects = rects_within(*stated, probe.size(), options);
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
    for (const Rect rect : rects) regions.regions.push_back(Region::untrimmed({}, rect, page));
}

}  // namespace celmill

#include "celmill/plan/plan_picture.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/import/slices.h"
#include "celmill/plan/pixel_questions.h"
#include "celmill/plan/sibling_clues.h"
#include "celmill/plan/stated_cut.h"
#include "celmill/sprite/font.h"
#include "celmill/sprite/grid.h"

namespace celmill {
namespace {

std::string flags_for(const Grid& grid) {
    std::string flags = "--cell " + to_text(grid.cell);
    if (grid.margin != 0) flags += fmt::format(" --margin {}", to_text(grid.margin));
    if (grid.spacing != 0) flags += fmt::format(" --spacing {}", to_text(grid.spacing));
    return flags;
}

Diagnostic cell_guess(const Guess& guess, Size picture) {
    std::vector<std::string> choices;
    for (const Grid& grid : guess.candidates)
        choices.push_back(grid.cell == picture ? "one frame of " + to_text(picture) : to_text(grid));
    const std::string rivals = choices.size() > 1 ? "; it may be " + join(std::span(choices).subspan(1), " or ") : "";
    if (guess.offers_islands) {
        return warning(Rule::cell_guess,
                       fmt::format("read as {}, but it seems to be figures that lie apart, with no grid ({}% sure){}",
                                   choices[0], guess.confidence, rivals),
                       "make a frame of each with --cell islands, or keep one frame with --cell whole; "
                       "'celmill edit' sets either for this sheet alone");
    }
    std::string hint = R"(settle it with 'celmill edit', 'celmill init' or the size in the file's name; )"
                       R"(a picture that is no sheet has the cell "whole")";
    if (guess.candidates[0].cell != picture)
        hint += "; if all sheets have that cell, use " + flags_for(guess.candidates[0]);
    return warning(Rule::cell_guess,
                   fmt::format("the cell is a guess: {} ({}% sure){}", choices[0], guess.confidence, rivals), hint);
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

/// Decides how one still picture is cut.
class SheetPlanner {
public:
    SheetPlanner(const Source& source, const Picture& picture, PictureProbe& probe, const PlanContext& context,
                 SpritePlan& plan)
        : source_(source),
          picture_(picture),
          probe_(probe),
          context_(context),
          plan_(plan),
          overrides_(plan.options.overrides),
          defaults_(plan.options.defaults) {}

    /// In order of precedence.
    void choose_cut() {
        const auto sidecar = read_sidecar(picture_, context_.files);
        if (sidecar) {
            plan_.metadata.rate = sidecar->first.fps;
            plan_.text = sidecar->second;
        }
        const std::optional<int> count = overrides_.count;
        if (overrides_.cut) return plan_stated_cut(*overrides_.cut, probe_, 0, plan_);
        if (overrides_.cell) return use(stated_grid(*overrides_.cell), CellFrom::setting, count);
        if (sidecar && !(count && sidecar->first.size == probe_.size())) return use_sidecar(sidecar->first);
        const NamedGrid& named = picture_.stem.grid;
        if (const std::optional<Grid> grid = grid_from_name(named, probe_, overrides_); grid && (named.cell || !count))
            return use(*grid, CellFrom::name, first_of(count, named.count));
        if (defaults_.cut && !count) return plan_stated_cut(*defaults_.cut, probe_, 0, plan_);
        if (defaults_.cell && !count) return use(stated_grid(*defaults_.cell), CellFrom::setting, defaults_.count);
        if (const std::optional<int> any_count = first_of(count, defaults_.count))
            return use(grid_of_count(*any_count), CellFrom::setting, any_count);
        if (plan_.options.is_font() && use_parted_glyphs()) return;
        if (!probe_.header().is_document) guess();
    }

private:
    std::optional<Gap> margin() const { return first_of(overrides_.margin, defaults_.margin); }
    std::optional<Gap> spacing() const { return first_of(overrides_.spacing, defaults_.spacing); }
    Grid stated_grid(Size cell) const { return {cell, margin().value_or(0), spacing().value_or(0)}; }

    void use(const Grid& grid, CellFrom from, std::optional<int> count) {
        plan_.cut = GridCut{grid};
        plan_.count = count;
        plan_.origin.cell_from = from;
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
        for (const Rect glyph : parted_glyphs_of(picture_.file, probe_.options(), context_)) {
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

    void guess() {
        const Clues clues{.folder_cells = source_.siblings->named_cells,
                          .name = hint_in_name(picture_.file.stem(), source_.siblings->folder_name),
                          .margin = margin(),
                          .spacing = spacing()};
        std::optional<Guess> found = probe_.guess(clues);
        if (found && is_doubtful(*found)) found = guess_with_siblings(source_, picture_.file, probe_, clues, context_);
        if (!found) {
            fail(Rule::bad_grid, fmt::format("no grid with that margin and spacing fits {}", to_text(probe_.size())),
                 "give --cell too");
        }
        const Grid grid = found->candidates[0];
        plan_.origin.guess = std::move(found);
        use(grid, grid.cell == probe_.size() ? CellFrom::single : CellFrom::pixels, {});
    }

    const Source& source_;
    const Picture& picture_;
    PictureProbe& probe_;
    const PlanContext& context_;
    SpritePlan& plan_;
    const ArtSettings& overrides_;
    const ArtSettings& defaults_;
};

NameFit fit_of_name(const Picture& picture, std::string_view folder_name, PictureProbe& probe,
                    const ArtSettings& overrides, const PlanContext& context) {
    const NamedGrid& named = picture.stem.grid;
    if (named.is_nine_patch)
        return nine_patch_of(picture.file, probe.options(), context) ? NameFit::cell : NameFit::nothing;
    const std::optional<Grid> grid = grid_from_name(named, probe, {});
    if (grid && named.gap && *named.gap == grid->margin && grid->cell != probe.size()) return NameFit::cell_and_gap;
    if (grid || overrides.cell) return NameFit::cell;
    if (!overrides.margin && !overrides.spacing) return NameFit::nothing;
    // A sprite that the project file names keeps its name.
    const bool is_named = context.options_for(picture_name(picture, folder_name, NameFit::cell)).has_exact_section;
    return is_named || grid_from_name(named, probe, overrides) ? NameFit::cell : NameFit::nothing;
}

/// Makes the plan that of a 9-patch, if the picture is one and no stated cell fits it.
bool plan_nine_patch(const Picture& picture, PictureProbe& probe, const PlanContext& context, SpritePlan& plan,
                     Diagnostics& diagnostics) {
    const ArtSettings& overrides = plan.options.overrides;
    if (!picture.stem.grid.is_nine_patch || overrides.cut ||
        (overrides.cell && probe.fits(overrides.grid_of(*overrides.cell))))
        return false;
    const std::optional<NinePatch> patch = nine_patch_of(picture.file, probe.options(), context);
    if (!patch) return false;
    const Size inner{probe.size().w - 2, probe.size().h - 2};
    plan.cut = GridCut{{.cell = inner, .margin = 1}};
    plan.origin.cell_from = CellFrom::name;
    const Slice slice{"slice", {{.bounds = Rect::at({}, inner), .center = patch->center}}};
    add_slices({&slice, 1}, plan.metadata.pivot, plan.metadata.boxes, diagnostics);
    if (patch->content) plan.metadata.boxes.push_back({"slice.content", *patch->content});
    if (patch->stretches_in_parts) {
        diagnostics.push_back(warning(Rule::partly_read,
                                      "the 9-patch stretches in several parts, which are read as one",
                                      "draw one unbroken guide along the top, and one down the left"));
    }
    return true;
}

/// Rows that do not divide a picture's height are in no grid, so a sheet of them is taken for one row of tall cells.
std::optional<Diagnostic> long_cells_warning(const Picture& picture, PictureProbe& probe, Size cell,
                                             const PlanContext& context) {
    constexpr int least_bands = 3;
    const Size size = probe.size();
    const bool is_tall = cell.h == size.h && cell.w < size.w && cell.h > 2 * cell.w;
    const bool is_wide = cell.w == size.w && cell.h < size.h && cell.w > 2 * cell.h;
    if (!is_tall && !is_wide) return std::nullopt;
    const Size bands = even_bands_of(picture.file, probe.options(), context);
    const int count = is_tall ? bands.h : bands.w;
    if (count < least_bands) return std::nullopt;
    return warning(
        Rule::cell_guess,
        fmt::format("the cell is a guess: {}, but the art in it stands in {}", to_text(cell),
                    plural(count, is_tall ? "row" : "column")),
        fmt::format("export the sheet at a size that they divide, or settle it with --cell {}", to_text(cell)));
}

}  // namespace

bool may_be_wanted(const Source& source, const Picture& picture, const PlanContext& context) {
    return std::ranges::any_of(std::array{NameFit::cell_and_gap, NameFit::cell, NameFit::nothing}, [&](NameFit fit) {
        return context.is_wanted(picture_name(picture, source.siblings->folder_name, fit));
    });
}

void plan_picture(const Source& source, const Picture& picture, std::optional<PictureProbe> probe,
                  const PlanContext& context, Plans& plans) {
    const std::string& folder_name = source.siblings->folder_name;
    const std::string expected_name = picture_name(picture, folder_name);
    if (!may_be_wanted(source, picture, context)) {
        plans.other_names.push_back(expected_name);
        return plans.other_names.push_back(picture_name(picture, folder_name, NameFit::nothing));
    }
    SpritePlan plan{.folder = source.folder, .options = context.options_for(expected_name)};
    const auto use_options = [&] {
        if (!probe || probe->options() != plan.options.open) probe.emplace(context, picture.file, plan.options.open);
    };
    use_options();
    plan.name =
        picture_name(picture, folder_name, fit_of_name(picture, folder_name, *probe, plan.options.overrides, context));
    if (!context.is_wanted(plan.name)) return plans.other_names.push_back(plan.name);
    if (plan.name != expected_name) plan.options = context.options_for(plan.name);
    use_options();

    const PictureHeader header = probe->header();
    plan.origin = {.file = picture.file.path, .passed_over = picture.passed_over};
    if (header.frames > 1 || header.is_document) plan.origin.cell_from = CellFrom::file;
    if (header.frames == 1 && !plan_nine_patch(picture, *probe, context, plan, plans.diagnostics))
        SheetPlanner(source, picture, *probe, context, plan).choose_cut();
    if (const std::optional<Guess>& guess = plan.origin.guess) {
        const Size cell = guess->candidates[0].cell;
        std::optional<Diagnostic> doubt = named_cell_misfit(picture.stem.grid.cell, header.size, cell);
        if (!doubt && is_doubtful(*guess)) doubt = cell_guess(*guess, header.size);
        if (!doubt) doubt = long_cells_warning(picture, *probe, cell, context);
        if (doubt) plans.diagnostics.emplace_back(std::move(*doubt)).sprite = plan.name;
    }
    plan.pictures.push_back(probe->take_for_plan());
    plans.sprites.push_back(std::move(plan));
}

std::optional<std::pair<Sidecar, ArtFile>> read_sidecar(const Picture& picture, const FileSystem& files) {
    for (const ArtFile& file : picture.sidecars) {
        const bool must_be_one = file.extension == "data";
        if (!must_be_one && file.stamp.size > limits::text_bytes &&
            !is_digit(trim(files.read_start(file.path, 64) + "x")[0]))
            continue;
        try {
            if (const std::optional<Sidecar> sidecar = parse_sidecar(read_text(files, file.path)))
                return std::pair{*sidecar, file};
            if (must_be_one)
                fail(Rule::bad_sidecar, "it has no line of 'w h count fps'",
                     "write one, such as '64 28 4 8', or delete the file");
        } catch (const Error& error) {
            fail_at(file.path, error);
        }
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

}  // namespace celmill

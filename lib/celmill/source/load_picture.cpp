#include "celmill/source/load_picture.h"

#include <algorithm>

#include <fmt/core.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/image/decode.h"
#include "celmill/image/transform.h"
#include "celmill/source/aseprite/aseprite.h"
#include "celmill/source/detect/detect.h"
#include "celmill/source/grid.h"

namespace celmill {
namespace {

/// The cells of the sheets in the picture's folder that detection is sure of.
std::vector<Size> neighbours_cells(const Neighbourhood& neighbourhood, const std::string& own_path,
                                   std::int64_t max_pixels) {
    std::call_once(neighbourhood.examined, [&] {
        for (const ArtFile& file : neighbourhood.sheets) {
            Diagnostics reported_when_loaded;
            attempt(reported_when_loaded, file.path, [&] {
                const Clip clip = open_picture(read_file(file.path), max_pixels);
                const std::optional<Guess> guess = detect_grid(clip.decode(0));
                if (!guess || is_doubtful(*guess)) return;
                if (guess->candidates[0].cell == clip.size) {
                    ++neighbourhood.found_stills;
                } else {
                    neighbourhood.found_cells.emplace_back(file.path, guess->candidates[0].cell);
                }
            });
        }
    });
    std::vector<Size> cells = neighbourhood.named_cells;
    for (const auto& [path, cell] : neighbourhood.found_cells) {
        if (path != own_path) cells.push_back(cell);
    }
    return cells;
}

std::string flags_for(const Grid& grid) {
    std::string flags = "--cell " + to_text(grid.cell);
    if (grid.margin != 0) flags += fmt::format(" --margin {}", grid.margin);
    if (grid.spacing != 0) flags += fmt::format(" --spacing {}", grid.spacing);
    return flags;
}

Diagnostic cell_guess(const Guess& guess, Size picture) {
    std::vector<std::string> choices;
    for (const Grid& grid : guess.candidates)
        choices.push_back(grid.cell == picture ? "one frame of " + to_text(picture) : to_text(grid));
    const std::string rivals = choices.size() > 1 ? "; it may be " + join(std::span(choices).subspan(1), " or ") : "";
    return warning(Rule::cell_guess,
                   fmt::format("the cell is a guess: {} ({}% sure){}", choices[0], guess.confidence, rivals),
                   fmt::format("settle it with {}, with the size in the file's name, or with 'celmill init'",
                               flags_for(guess.candidates[0])));
}

/// Finds out how one still picture is cut. The first that speaks wins.
class SheetReader {
public:
    SheetReader(const Source& source, Draft& draft, const ReadOptions& options, Loading& loading)
        : source_(source),
          picture_(source.pictures[0]),
          draft_(draft),
          origin_(draft.sprite.origin),
          sheet_(draft.frames[0].pixels),
          options_(options),
          loading_(loading) {}

    void cut() {
        const Stated& firm = options_.firm;
        const Stated& fallback = options_.fallback;
        const auto sidecar = read_sidecar(picture_);
        if (sidecar) {
            draft_.rate = sidecar->first.fps;
            origin_.others.push_back(sidecar->second);
        }
        const std::optional<Grid> hinted = hinted_grid(picture_.stem.hint, sheet_, firm);
        if (firm.cell) return use(stated_grid(*firm.cell), CellFrom::setting, firm.count);
        if (sidecar && !(firm.count && sidecar->first.size == sheet_.size()))
            return use_sidecar(sidecar->first, sidecar->second);
        if (hinted && (picture_.stem.hint.cell || !firm.count))
            return use(*hinted, CellFrom::name, first_of(firm.count, picture_.stem.hint.count));
        if (fallback.cell && !firm.count) return use(stated_grid(*fallback.cell), CellFrom::setting, fallback.count);
        if (const std::optional<int> count = first_of(firm.count, fallback.count))
            return use(grid_of_count(*count), CellFrom::setting, count);
        // An Aseprite document knows its own frames.
        if (origin_.cell_from != CellFrom::file) guess();
    }

private:
    std::optional<int> margin() const { return first_of(options_.firm.margin, options_.fallback.margin); }
    std::optional<int> spacing() const { return first_of(options_.firm.spacing, options_.fallback.spacing); }
    Grid stated_grid(Size cell) const { return {cell, margin().value_or(0), spacing().value_or(0)}; }

    void use(const Grid& grid, CellFrom from, std::optional<int> count) {
        origin_.cell_from = from;
        cut_sheet(draft_, grid, count, options_);
    }

    void use_sidecar(const Sidecar& sidecar, const std::string& path) {
        try {
            const bool is_strip = sidecar.size == sheet_.size();
            const Size cell = sidecar.cell_in(sheet_.size());
            use(is_strip ? Grid{cell} : stated_grid(cell), CellFrom::sidecar,
                options_.firm.count.value_or(sidecar.count));
        } catch (const Error& error) {
            const Diagnostic& fault = error.diagnostic();
            fail_at(path, fault.rule, fmt::format("it does not match {}: {}", picture_.file.leaf, fault.message),
                    "correct its 'w h count fps', or overrule it with --cell");
        }
    }

    Grid grid_of_count(int count) const {
        // The pixels tell a row from a column or a block. Where they are unclear, or hold more frames, it is a strip.
        const std::optional<Grid> strip = strip_grid(sheet_.size(), count, margin().value_or(0), spacing().value_or(0));
        if (strip && count == 1) return *strip;
        const std::optional<Guess> found =
            detect_grid(sheet_, {.margin = margin(), .spacing = spacing(), .count = count});
        const std::optional<Guess> unaided = found ? detect_grid(sheet_) : std::nullopt;
        if (found && unaided && found->candidates[0] == unaided->candidates[0]) {
            const Grid& grid = found->candidates[0];
            if (!strip || count_to_last_drawn(sheet_, cell_rects(sheet_, grid)) <= count) return grid;
        }
        if (strip) return *strip;
        fail(Rule::bad_grid, fmt::format("{} does not divide into {}", to_text(sheet_.size()), plural(count, "frame")),
             "correct --count, or give --cell too");
    }

    void guess() {
        const Neighbourhood& neighbourhood = *source_.neighbourhood;
        Clues clues{.folder_cells = neighbourhood.named_cells, .margin = margin(), .spacing = spacing()};
        std::optional<Guess> found = detect_grid(sheet_, clues);
        if (found && is_doubtful(*found)) {
            loading_.asked_neighbours = true;
            const std::vector<Size> cells = neighbours_cells(neighbourhood, picture_.file.path, options_.max_pixels);
            clues.folder_cells = cells;
            clues.among_stills = neighbourhood.found_stills >= 3 && neighbourhood.found_cells.empty();
            found = detect_grid(sheet_, clues);
        }
        if (!found)
            fail(Rule::bad_grid, fmt::format("no grid with that margin and spacing fits {}", to_text(sheet_.size())),
                 "give --cell too");
        if (is_doubtful(*found)) loading_.diagnostics.push_back(draft_.sprite.about(cell_guess(*found, sheet_.size())));
        const Grid grid = found->candidates[0];
        origin_.guess = std::move(found);
        use(grid, grid.cell == sheet_.size() ? CellFrom::single : CellFrom::pixels, {});
    }

    const Source& source_;
    const Picture& picture_;
    Draft& draft_;
    Origin& origin_;
    ImageView sheet_;
    const ReadOptions& options_;
    Loading& loading_;
};

}  // namespace

Draft read_picture(const std::string& path, const ReadOptions& options, Diagnostics& diagnostics) {
    Bytes file = read_file(path);
    Draft draft;
    if (is_aseprite(file)) {
        const AsepriteFile opened = open_aseprite(std::move(file), options.layers, options.max_pixels, diagnostics);
        draft = {.sprite = {.pivot = opened.pivot, .boxes = opened.boxes}, .delays = opened.clip.delays};
        for (int i = 0; i < opened.clip.count; ++i) draft.frames.push_back(DraftFrame::of(opened.clip.decode(i)));
        add_tags(draft, opened.tags, diagnostics);
        draft.sprite.origin.cell_from = CellFrom::file;
    } else {
        Clip clip = open_picture(std::move(file), options.max_pixels);
        for (int i = 0; i < clip.count; ++i) draft.frames.push_back(DraftFrame::of(clip.decode(i)));
        if (clip.count > 1) {
            draft.delays = std::move(clip.delays);
            draft.plays = clip.plays;
            draft.sprite.origin.cell_from = CellFrom::file;
        }
    }
    for (DraftFrame& frame : draft.frames) {
        frame.file = path;
        if (options.key_color) frame = frame.with(keyed(frame.pixels, *options.key_color));
    }
    draft.sprite.origin.file = path;
    return draft;
}

std::optional<std::pair<Sidecar, std::string>> read_sidecar(const Picture& picture) {
    for (const ArtFile& file : picture.sidecars) {
        std::optional<Sidecar> sidecar;
        const bool must_be_one = extension_of(file.leaf) == "data";
        if (!must_be_one && file.stamp.size > limits::text_bytes && !is_digit(trim(read_file(file.path, 64) + "x")[0]))
            continue;
        try {
            sidecar = parse_sidecar(read_text(file.path));
        } catch (const Error& error) {
            fail_at(file.path, error);
        }
        if (sidecar) return std::pair{*sidecar, file.path};
        if (must_be_one)
            fail_at(file.path, Rule::bad_sidecar, "it has no line of 'w h count fps'",
                    "write one, such as '64 28 4 8', or delete the file");
    }
    return std::nullopt;
}

std::optional<Grid> hinted_grid(const Hint& hint, ImageView sheet, const Stated& firm) {
    if (!hint.cell)
        return hint.count ? strip_grid(sheet.size(), *hint.count, firm.margin.value_or(0), firm.spacing.value_or(0))
                          : std::nullopt;
    for (const int gap : {hint.gap.value_or(0), 0}) {
        const Grid grid{*hint.cell, firm.margin.value_or(gap), firm.spacing.value_or(gap)};
        const Size shape = grid_shape(sheet.size(), grid);
        // A gap is believed only if the picture has room for its margins and little more.
        const auto spare = [&](int cells, int cell, int length) { return length - gap - cells * (cell + gap); };
        const auto is_snug = [&](int left) { return left >= 0 && left <= gap; };
        const bool gap_holds = gap == 0 || (is_snug(spare(shape.w, grid.cell.w, sheet.w())) &&
                                            is_snug(spare(shape.h, grid.cell.h, sheet.h())));
        if (gap_holds && shape.area() >= hint.count.value_or(1) && grid_fits(sheet, grid)) return grid;
    }
    return std::nullopt;
}

void cut_sheet(Draft& draft, const Grid& grid, std::optional<int> count, const ReadOptions& options) {
    Sprite& sprite = draft.sprite;
    const DraftFrame sheet = draft.frames[0];
    std::vector<Rect> cells = cell_rects(sheet.pixels, grid);
    if (count > count_of(cells)) {
        fail(Rule::bad_grid,
             fmt::format("{} frames are stated, but {} has {} of {}", *count, to_text(sheet.pixels.size()),
                         plural(count_of(cells), "cell"), to_text(grid.cell)),
             "correct the count or the cell");
    }
    int needed = frames_needed(options);
    for (const Animation& animation : sprite.animations) {
        for (const Entry entry : animation.entries) needed = std::max(needed, entry.frame + 1);
    }
    cells.resize(count ? *count : std::clamp(needed, count_to_last_drawn(sheet.pixels, cells), count_of(cells)));
    draft.frames.clear();
    for (const Rect cell : cells) draft.frames.push_back(sheet.cut(cell));
    sprite.origin.grid = grid;
    sprite.origin.columns = std::min(count_of(cells), grid_shape(sheet.pixels.size(), grid).w);
    // A still Aseprite document has one duration, which says nothing of its cells.
    if (cells.size() > 1) draft.delays.clear();
}

Sprite load_picture(const Source& source, Loading& loading) {
    const Picture& picture = source.pictures[0];
    ReadOptions options = loading.options_for(source.name);
    Draft draft = read_picture(picture.file.path, options, loading.diagnostics);

    // Only now is it known whether the hint in the name holds, and so what the sprite is called.
    const Hint& hint = picture.stem.hint;
    const std::optional<Grid> hinted = hinted_grid(hint, draft.frames[0].pixels, {});
    const bool is_one_cell = hinted && hinted->cell == draft.size();
    const std::string name = name_alone(picture, source.neighbourhood->folder_name,
                                        hinted || options.firm.cell || options.firm.margin || options.firm.spacing,
                                        hinted && hint.gap == hinted->margin && !is_one_cell);
    if (name != source.name) {
        options = loading.options_for(name);
        draft = read_picture(picture.file.path, options, loading.diagnostics = {});
    }
    draft.sprite.name = name;
    if (draft.frames.size() == 1) SheetReader(source, draft, options, loading).cut();
    return finish(std::move(draft), options, loading.diagnostics);
}

}  // namespace celmill

#include "celmill/source/load_series.h"

#include <algorithm>

#include <fmt/core.h>

#include "celmill/base/files.h"
#include "celmill/base/system.h"
#include "celmill/source/detect/detect.h"
#include "celmill/source/flipper.h"
#include "celmill/source/grid.h"
#include "celmill/source/load_picture.h"

namespace celmill {
namespace {

/// A run's pictures, each decoded when it is first needed.
class Run {
public:
    Run(const Source& source, const ReadOptions& options)
        : source_(source), options_(options), drafts_(source.pictures.size()), reports_(source.pictures.size()) {}

    int size() const { return count_of(drafts_); }
    const Stem& stem(int index) const { return source_.pictures[index].stem; }

    /// Null if the file cannot be read.
    Draft* draft(int index) {
        std::optional<Draft>& slot = drafts_[index];
        if (!slot && reports_[index].empty()) {
            const std::string& path = source_.pictures[index].file.path;
            attempt(reports_[index], path, [&] { slot = read_picture(path, options_, reports_[index]); });
        }
        return slot ? &*slot : nullptr;
    }

    /// Returns whether all could be read.
    bool read_all(Loading& loading) {
        loading.workers->for_each(size(), [this](int index) { draft(index); });
        for (Diagnostics& report : reports_) append(loading.diagnostics, std::move(report));
        return std::ranges::all_of(drafts_, [](const std::optional<Draft>& each) { return each.has_value(); });
    }

private:
    const Source& source_;
    const ReadOptions& options_;
    std::vector<std::optional<Draft>> drafts_;
    std::vector<Diagnostics> reports_;
};

bool has_several_cells(ImageView picture, const std::optional<Grid>& grid) {
    return grid && grid_shape(picture.size(), *grid).area() > 1 && grid_fits(picture, *grid);
}

/// Judges a run by its first and last picture alone.
bool is_series(Run& run, const Source& source, const ReadOptions& options, Diagnostics& diagnostics) {
    if (std::ranges::any_of(source.pictures, [](const Picture& picture) { return read_sidecar(picture).has_value(); }))
        return false;
    const Draft* first_draft = run.draft(0);
    const int end = run.size() - 1;
    if (first_draft == nullptr) return true;
    if (first_draft->frames.size() > 1) return false;
    const ImageView first = first_draft->frames[0].pixels;
    const Stated& firm = options.firm;
    if (firm.cell)
        return !has_several_cells(first, Grid{*firm.cell, firm.margin.value_or(0), firm.spacing.value_or(0)});
    if (const std::optional<Grid> hinted = hinted_grid(run.stem(0).hint, first, firm))
        return !has_several_cells(first, hinted);

    const Draft* last_draft = run.draft(end);
    if (last_draft == nullptr) return true;
    const ImageView last = last_draft->frames[0].pixels;
    if (numbers_are_sizes(run.stem(0).number.value_or(0), first.size(), run.stem(end).number.value_or(0), last.size()))
        return false;

    std::vector<Size> cells = source.neighbourhood->named_cells;
    if (options.fallback.cell) cells.push_back(*options.fallback.cell);
    const bool same_size = first.size() == last.size();
    const auto sheet_guess = [&](ImageView picture) {
        std::optional<Guess> guess =
            detect_grid(picture, {.folder_cells = cells, .series_length = same_size ? run.size() : 1});
        return guess && guess->candidates[0].cell != picture.size() ? guess : std::nullopt;
    };
    const std::optional<Guess> first_guess = sheet_guess(first);
    if (same_size && !first_guess) return true;
    const std::optional<Guess> last_guess = sheet_guess(last);
    const auto is_sure = [](const std::optional<Guess>& guess) { return guess && !is_doubtful(*guess); };
    if (same_size ? first_guess && last_guess && (is_sure(first_guess) || is_sure(last_guess))
                  : is_sure(first_guess) || is_sure(last_guess))
        return false;
    if (first_guess && last_guess) {
        diagnostics.push_back(
            warning(Rule::cell_guess,
                    fmt::format("the {} files of '{}' are read as its frames, but each may be a sheet of {}",
                                run.size(), source.name, to_text(first_guess->candidates[0])),
                    "settle it with --series on or --series off"));
    }
    return true;
}

/// The setting for the run as a whole. Settings for one of its pictures by name mean that it is a sprite of its own.
Series series_setting(const Source& source, const ReadOptions& options, const Loading& loading) {
    if (source.text) return Series::on;
    if (options.series != Series::automatic) return options.series;
    const ReadOptions own =
        loading.options_for(name_alone(source.pictures[0], source.neighbourhood->folder_name, true, true));
    return own.series == Series::automatic && own.firm.cell != options.firm.cell ? Series::off : own.series;
}

void apply_flipper_meta(Draft& draft, const std::string& path, std::span<const Numbered> kept) {
    try {
        draft.sprite.animations = parse_flipper_meta(read_text(path));
        // Its order counts in the numbers of the files.
        for (Animation& animation : draft.sprite.animations) {
            for (Entry& entry : animation.entries) {
                const auto file = std::ranges::lower_bound(kept, entry.frame, {}, &Numbered::number);
                if (file == kept.end() || file->number != entry.frame) {
                    fail(Rule::bad_frame, fmt::format("it plays frame_{}, which is not in the folder", entry.frame),
                         "add the file, or correct 'Frames order'");
                }
                entry.frame = static_cast<int>(file - kept.begin());
            }
        }
    } catch (const Error& error) {
        fail_at(path, error);
    }
    draft.sprite.origin.others.push_back(path);
    draft.sprite.origin.dark_ink = true;
}

}  // namespace

std::vector<int> check_numbering(std::span<const Numbered> run, const std::string& sprite, Diagnostics& diagnostics) {
    std::vector<int> kept{0};
    for (int i = 1; i < count_of(run); ++i) {
        const Numbered& before = run[kept.back()];
        const Numbered& member = run[i];
        Diagnostic fault{.file = member.file, .sprite = sprite, .frame = count_of(kept)};
        if (member.number == before.number) {
            fault.frame = count_of(kept) - 1;
            fault.rule = Rule::duplicate_number;
            fault.message =
                fmt::format("{} and {} are both number {} of '{}'", before.name, member.name, member.number, sprite);
            fault.hint = "rename or remove one, or use --series off";
        } else {
            kept.push_back(i);
            if (member.number == before.number + 1) continue;
            const std::string missing = member.number == before.number + 2
                                            ? fmt::format("number {} is", before.number + 1)
                                            : fmt::format("numbers {} to {} are", before.number + 1, member.number - 1);
            fault.severity = Severity::warning;
            fault.rule = Rule::frame_gap;
            fault.message =
                fmt::format("{} missing from '{}', between {} and {}", missing, sprite, before.name, member.name);
            fault.hint = "add what is missing, or renumber; if these are not frames, use --series off";
        }
        diagnostics.push_back(std::move(fault));
    }
    return kept;
}

bool numbers_are_sizes(std::int64_t first_number, Size first, std::int64_t last_number, Size last) {
    const auto is_a_side = [](std::int64_t number, Size size) { return number == size.w || number == size.h; };
    return first != last && is_a_side(first_number, first) && is_a_side(last_number, last);
}

Loaded load_series(const Source& source, Loading& loading) {
    const ReadOptions options = loading.options_for(source.name);
    const Series setting = series_setting(source, options, loading);
    Run run(source, options);
    if (setting == Series::off ||
        (setting == Series::automatic && !is_series(run, source, options, loading.diagnostics)))
        return {.apart = true};
    limits::check_frames("the series", run.size());
    if (!run.read_all(loading)) return {};

    std::vector<Numbered> members;
    for (const Picture& picture : source.pictures)
        members.push_back({picture.stem.number.value_or(0), picture.file.leaf, picture.file.path});
    for (int i = 0; setting == Series::automatic && i < run.size(); ++i) {
        if (run.draft(i)->frames.size() == 1) continue;
        loading.diagnostics.clear();
        return {.apart = true};
    }
    Draft draft{.sprite = {.name = source.name, .origin = {.file = source.path(), .cell_from = CellFrom::series}}};
    std::vector<DraftFrame>& frames = draft.frames;
    std::vector<Numbered> kept;
    for (const int index : check_numbering(members, source.name, loading.diagnostics)) {
        Draft& member = *run.draft(index);
        const Grid grid{options.firm.cell.value_or(member.size()), options.firm.margin.value_or(0),
                        options.firm.spacing.value_or(0)};
        if (options.firm.cell && member.frames.size() == 1 && has_several_cells(member.frames[0].pixels, grid))
            cut_sheet(member, grid, {}, {});
        std::ranges::move(member.frames, std::back_inserter(frames));
        if (source.text) kept.push_back(members[index]);
    }
    if (options.firm.count < count_of(frames) && options.firm.count) frames.resize(*options.firm.count);
    if (source.text) apply_flipper_meta(draft, source.text->path, kept);
    Loaded loaded;
    loaded.sprites.push_back(finish(std::move(draft), options, loading.diagnostics));
    return loaded;
}

}  // namespace celmill

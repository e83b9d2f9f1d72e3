#include "celmill/plan/plan_series.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/import/flipper.h"
#include "celmill/plan/numbering.h"
#include "celmill/plan/plan_picture.h"
#include "celmill/plan/stated_cut.h"
#include "celmill/sprite/grid.h"

namespace celmill {
namespace {

/// A Flipper's order counts in the numbers of the files.
std::vector<Animation> read_flipper_meta(const FileSystem& files, const Path& path,
                                         std::span<const std::int64_t> numbers) {
    try {
        std::vector<Animation> animations = parse_flipper_meta(read_text(files, path));
        for (Animation& animation : animations) {
            for (Entry& entry : animation.entries) {
                const auto number = std::ranges::lower_bound(numbers, entry.frame);
                if (number == numbers.end() || *number != entry.frame) {
                    fail(Rule::bad_frame, fmt::format("it plays frame_{}, which is not in the folder", entry.frame),
                         "add the file, or correct 'Frames order'");
                }
                entry.frame = static_cast<int>(number - numbers.begin());
            }
        }
        return animations;
    } catch (const Error& error) {
        fail_at(path.generic_string(), error);
    }
}

/// One for each of the `frames`, or none if no name has one.
std::vector<Delay> delays_in_names(std::span<const Picture> pictures, std::span<const int> frames) {
    // What GIMP gives a frame with no delay, and a browser one with a delay of 0.
    constexpr Delay usual{1, 10};
    std::vector<Delay> delays;
    std::string name;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        name = pictures[frames[i]].stem.plain;
        const std::optional<Delay> delay = take_delay(name);
        if (!delay) continue;
        delays.resize(frames.size(), usual);
        if (delay->num > 0) delays[i] = *delay;
    }
    return delays;
}

class RunPlanner {
public:
    RunPlanner(Source& source, const PlanContext& context, Plans& plans)
        : source_(source),
          context_(context),
          plans_(plans),
          run_options_(context.options_for(source.name)),
          series_name_(source.namesake ? name_beside_namesake(source.name) : source.name),
          options_(source.namesake ? context.options_for(series_name_) : run_options_),
          probes_(source.pictures.size()) {}

    void plan() {
        const auto is_member_wanted = [&](const Picture& picture) { return may_be_wanted(source_, picture, context_); };
        if (!context_.is_wanted(series_name_) && std::ranges::none_of(source_.pictures, is_member_wanted))
            return plan_apart();
        const Series setting = series_setting();
        if (setting == Series::off || (setting == Series::automatic && !looks_like_series())) return plan_apart();

        limits::check_frames("the series", count());
        std::vector<PlannedPicture> pictures(count());
        std::vector<Diagnostics> faults(count());
        context_.workers.for_each(
            count(), [&](int i) { attempt(faults[i], {}, [&] { pictures[i] = probe(i).take_for_plan(); }); });
        const auto is_animated = [](const PlannedPicture& picture) { return picture.header.frames > 1; };
        if (setting == Series::automatic && std::ranges::any_of(pictures, is_animated)) return plan_apart();

        if (!context_.is_wanted(series_name_)) return plans_.other_names.push_back(series_name_);
        for (Diagnostics& fault : faults) append(plans_.diagnostics, std::move(fault));
        if (has_failure(plans_.diagnostics)) return;
        if (doubt_) plans_.diagnostics.push_back(std::move(*doubt_));
        plan_series(std::move(pictures));
    }

    bool is_surely_series() { return looks_like_series() && !doubt_; }

private:
    int count() const { return count_of(probes_); }
    std::int64_t number(int index) const { return source_.pictures[index].stem.number.value_or(0); }

    PictureProbe& probe(int index) {
        if (!probes_[index]) probes_[index].emplace(context_, source_.pictures[index].file, options_.open);
        return *probes_[index];
    }

    /// The setting for the run as a whole. Settings for one of its pictures by name mean that it is a sprite of its
    /// own.
    Series series_setting() const {
        if (source_.text || source_.is_series) return Series::on;
        if (options_.series != Series::automatic) return options_.series;
        if (run_options_.series != Series::automatic) return run_options_.series;
        const ReadOptions own = context_.options_for(picture_name(source_.pictures[0], source_.siblings->folder_name));
        return own.series == Series::automatic &&
                       (own.overrides.cell != options_.overrides.cell || own.overrides.cut != options_.overrides.cut)
                   ? Series::off
                   : own.series;
    }

    bool looks_like_series() {
        const auto has_sidecar = [&](const Picture& picture) {
            return read_sidecar(picture, context_.files).has_value();
        };
        if (std::ranges::any_of(source_.pictures, has_sidecar)) return false;
        // A picture that cannot be read is reported with the series.
        bool is_series = true;
        succeeds([&] { is_series = !are_variants() && ends_look_like_frames(); });
        return is_series;
    }

    /// "door", "door2" and "door3", or a few more of the same size as "door", are separate sprites.
    bool are_variants() {
        constexpr int most_variants = 3;
        if (!source_.namesake) return false;
        return number(0) >= 2 || (count() <= most_variants &&
                                  PictureProbe(context_, *source_.namesake, options_.open).size() == probe(0).size());
    }

    /// So many pictures of so few pixels are frames, and detection would take a fifth of their build's time.
    bool is_long_run_of_small_pictures(Size size) const {
        constexpr int least_files = 8;
        constexpr int longest_side = 32;
        const auto [shorter, longer] = std::minmax(size.w, size.h);
        return count() >= least_files && longer <= longest_side && longer < 2 * shorter;
    }

    bool ends_look_like_frames() {
        PictureProbe& first = probe(0);
        if (first.header().frames > 1) return false;
        const ArtSettings& overrides = run_options_.overrides;
        if (overrides.cut) return std::holds_alternative<WholeCell>(*overrides.cut);
        if (overrides.cell) return !first.is_cut_by(overrides.grid_of(*overrides.cell));
        if (const std::optional<Grid> named = grid_from_name(source_.pictures[0].stem.grid, first, overrides))
            return !first.is_cut_by(*named);

        // Playdate's "walk-table-1" is one frame of a sequence.
        if (source_.pictures[0].stem.base.ends_with("-table") && !source_.namesake) return true;

        PictureProbe& last = probe(count() - 1);
        if (numbers_are_sizes(number(0), first.size(), number(count() - 1), last.size())) return false;

        std::vector<Size> cells = source_.siblings->named_cells;
        if (options_.defaults.cell) cells.push_back(*options_.defaults.cell);
        const bool same_size = first.size() == last.size();
        if (same_size && cells.empty() && is_long_run_of_small_pictures(first.size())) return true;
        const auto sheet_guess = [&](PictureProbe& picture) {
            std::optional<Guess> guess =
                picture.guess({.folder_cells = cells, .series_length = same_size ? count() : 1, .is_series_end = true});
            return guess && guess->candidates[0].cell != picture.size() ? guess : std::nullopt;
        };
        const std::optional<Guess> first_guess = sheet_guess(first);
        if (same_size && !first_guess) return true;
        const std::optional<Guess> last_guess = sheet_guess(last);
        const auto is_sure = [](const std::optional<Guess>& guess) { return guess && !is_doubtful(*guess); };
        if ((is_sure(first_guess) || is_sure(last_guess)) && (!same_size || last_guess)) return false;
        if (first_guess && last_guess) {
            // "dm100" and "dm300", of two sizes, are names that end in numbers.
            if (!same_size && number(count() - 1) - number(0) >= std::int64_t{10} * count()) return false;
            doubt_ = warning(Rule::cell_guess,
                             fmt::format("the {} files of '{}' are read as its frames, but each may be a sheet of {}",
                                         count(), series_name_, to_text(first_guess->candidates[0])),
                             "settle it with --series on or --series off");
        }
        return true;
    }

    void plan_apart() {
        plan_each(count(), context_.workers, plans_, [&](int i, Plans& own) {
            Picture& picture = source_.pictures[i];
            // "heart_7x6_1" and "heart_7x6_2" differ in nothing but their grids.
            picture.keeps_size = picture.keeps_size || picture.stem.grid.gap;
            attempt(own.diagnostics, picture.file.path,
                    [&] { plan_picture(source_, picture, std::move(probes_[i]), context_, own); });
            for (SpritePlan& plan : own.sprites) plan.run_name = series_name_;
            for (Diagnostic& diagnostic : own.diagnostics) {
                if (diagnostic.sprite.empty()) diagnostic.sprite = picture_name(picture, source_.siblings->folder_name);
            }
        });
        plans_.other_names.push_back(series_name_);
    }

    void plan_series(std::vector<PlannedPicture> pictures) {
        SpritePlan plan{.name = series_name_,
                        .folder = source_.folder,
                        .text = source_.text,
                        .count = options_.overrides.count,
                        .origin = {.file = source_.path(), .cell_from = CellFrom::series},
                        .options = options_};
        std::vector<Numbered> members;
        for (const Picture& picture : source_.pictures) {
            members.push_back({picture.stem.number.value_or(0), picture.file.name, &picture.file});
            append(plan.origin.passed_over, picture.passed_over);
        }
        std::vector<std::int64_t> numbers;
        const std::vector<int> kept = check_numbering(members, plan.name, plans_.diagnostics);
        plan.metadata.delays = delays_in_names(
            source_.pictures, std::span(kept).first(std::min(plan.count.value_or(count()), count_of(kept))));
        for (const int index : kept) {
            const Size size = plan.pictures.emplace_back(std::move(pictures[index])).header.size;
            numbers.push_back(number(index));
            if (options_.overrides.cut)
                plan_stated_cut(*options_.overrides.cut, probe(index), count_of(plan.pictures) - 1, plan);
            if (!options_.overrides.cell) continue;
            const Grid grid = options_.overrides.grid_of(*options_.overrides.cell);
            if (grid_shape(size, grid).area() > 1) plan.cut = GridCut{grid};
        }
        if (source_.text) {
            plan.metadata.animations = read_flipper_meta(context_.files, source_.text->path, numbers);
            plan.origin.dark_ink = true;
        }
        plans_.sprites.push_back(std::move(plan));
    }

    Source& source_;
    const PlanContext& context_;
    Plans& plans_;
    ReadOptions run_options_;  ///< under the name that the files have without their numbers
    std::string series_name_;
    ReadOptions options_;
    std::vector<std::optional<PictureProbe>> probes_;
    std::optional<Diagnostic> doubt_;
};

}  // namespace

void plan_numbered_pictures(Source& source, const PlanContext& context, Plans& plans) {
    RunPlanner(source, context, plans).plan();
}

bool are_surely_no_sheets(Source run, const PlanContext& context) {
    Plans unused;
    return RunPlanner(run, context, unused).is_surely_series();
}

}  // namespace celmill

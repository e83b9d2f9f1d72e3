#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "celmill/base/files.h"
#include "celmill/import/sidecar.h"
#include "celmill/plan/plan_group.h"
#include "celmill/sprite/grid.h"
#include "celmill/sprite/kind.h"

namespace celmill {
namespace {

/// Whether one picture may follow the other in an animation of `count` frames.
bool may_follow(const Likeness& likeness, bool same_size, Evidence evidence, int count) {
    if (evidence == Evidence::weak) return same_size && likeness.colours >= 90 && likeness.pixels >= 30;
    // A thing that moves far, or is cropped as it moves, keeps only its colours. It takes more frames to believe that.
    if (likeness.colours >= 70 && (likeness.outline >= 25 || count >= 3)) return true;
    // The same outline in other colours is a variant.
    return same_size && likeness.pixels >= 30 && likeness.outline < 100;
}

/// The one judge of whether numbered pictures are the frames of a sprite: by the settings, or else by their names and
/// pixels. It keeps the probes that it uses, for the plans.
class SeriesJudge {
public:
    SeriesJudge(const FileGroup& group, const PlanContext& context)
        : group_(group),
          context_(context),
          name_(group.unnumbered_file ? name_with_frames_suffix(group.name) : group.name),
          of_numbered_(context.project.resolve(group.name)),
          settings_(context.project.resolve(name_)),
          probes_(group.pictures.size()) {}

    /// Of the sprite, if the pictures are a series.
    const std::string& name() const { return name_; }
    const std::optional<Diagnostic>& doubt() const { return doubt_; }

    PictureProbe& probe(int index) {
        if (!probes_[index]) probes_[index] = open(group_.pictures[index].file);
        return *probes_[index];
    }

    std::optional<PictureProbe> take_probe(int index) { return std::move(probes_[index]); }

    /// The picture as one of the series. A stated cell cuts it if it fits; otherwise the picture is one frame.
    PlannedPicture take_for_plan(int index) {
        const ArtSettings& stated = settings_->read.overrides;
        PictureProbe& own = probe(index);
        const bool is_sheet = stated.cell && own.header().frames == 1 && own.is_cut_by(stated.grid_of(*stated.cell));
        PlannedPicture picture = own.take_for_plan();
        picture.is_sheet = is_sheet;
        return picture;
    }

    /// What the settings say: under the series' name, or else under the names of its files. A cut for a file alone
    /// makes it a sprite of its own. For a regrouping every file counts, and only an exact section overrules them.
    Series setting(bool is_regrouping) const {
        if (group_.text || group_.is_series) return Series::on;
        Series whole = settings_->read.series;
        if (whole == Series::automatic) whole = of_numbered_->read.series;
        if (whole != Series::automatic && (!is_regrouping || settings_->read.has_exact_section)) return whole;
        const ArtSettings& shared = settings_->read.overrides;
        bool all_on = true;
        for (const Picture& picture : std::span(group_.pictures).first(is_regrouping ? count() : 1)) {
            const SharedSettings of_file =
                context_.project.resolve(picture_name(picture, group_.siblings->folder_name));
            const Series own = of_file->read.series;
            const ArtSettings& stated = of_file->read.overrides;
            const bool has_own_cut =
                is_regrouping ? stated.cell != shared.cell
                              : own == Series::automatic && (stated.cell != shared.cell || stated.cut != shared.cut);
            if (own == Series::off || has_own_cut) return Series::off;
            all_on = all_on && own == Series::on;
        }
        return whole == Series::automatic && all_on ? Series::on : whole;
    }

    /// For names that end in their frame numbers: a series, unless the pictures are sheets or variants.
    bool look_like_frames() {
        const auto is_stated_sheet = [&](const Picture& picture) {
            return context_.engine.is_sheet(picture.file) ||
                   read_sidecar(picture, context_.project.files()).has_value();
        };
        if (std::ranges::any_of(group_.pictures, is_stated_sheet)) return false;
        // A series could keep only one of "axe_01" and "axe_001". An engine tells them apart, and tiles need no order.
        const auto number_of = [](const Picture& picture) { return picture.stem.number; };
        if (std::ranges::adjacent_find(group_.pictures, {}, number_of) != group_.pictures.end() &&
            (context_.is_in_engine_project(group_.pictures[0].file) ||
             kind_in_name(name_).value_or(SpriteKind::animation) != SpriteKind::animation))
            return false;
        // A picture that cannot be read is reported with the series.
        bool is_series = true;
        succeeds([&] { is_series = !are_variants() && ends_look_like_frames(); });
        return is_series;
    }

    /// For a regrouping, whose names say less: the pictures must also be alike, and leave no doubt.
    bool accepts(Evidence evidence) {
        const Series stated = setting(true);
        if (stated != Series::automatic || evidence == Evidence::none) return stated == Series::on;
        // A picture that cannot be read is reported when it is planned.
        bool is_series = evidence >= Evidence::strong;
        succeeds([&] { is_series = look_like_one_animation(evidence); });
        return is_series;
    }

private:
    int count() const { return count_of(probes_); }
    PictureProbe open(const ArtFile& file) const { return {context_.probes, file, settings_->read.open}; }
    std::int64_t number(int index) const { return group_.pictures[index].stem.number.value_or(0); }

    bool look_like_one_animation(Evidence evidence) {
        constexpr int most_pairs = 5;
        // These probes are not kept: a long clip's files would all stay in memory.
        const auto at = [&](int i) { return open(group_.pictures[i].file); };
        std::vector<PictureHeader> headers(count());
        context_.workers.for_each(count(), [&](int i) { headers[i] = at(i).header(); });
        if (std::ranges::any_of(headers, [](const PictureHeader& header) { return header.frames > 1; })) return false;
        if (evidence == Evidence::certain) return true;

        const int pairs = std::min(most_pairs, count() - 1);
        int alike = 0;
        for (int pair = 0; pair < pairs; ++pair) {
            const int i = pair * (count() - 1) / pairs;
            const auto [smaller, larger] = std::minmax({headers[i].size.area(), headers[i + 1].size.area()});
            alike += larger <= 2 * smaller && may_follow(at(i).likeness_to(at(i + 1)),
                                                         headers[i].size == headers[i + 1].size, evidence, count());
        }
        const bool are_alike = evidence == Evidence::weak ? alike == pairs : 2 * alike >= pairs;
        return are_alike && look_like_frames() && !doubt_;
    }

    /// "door", "door2" and "door3", or a few more of the same size as "door", are separate sprites.
    bool are_variants() {
        constexpr int most_variants = 3;
        if (!group_.unnumbered_file) return false;
        return number(0) >= 2 || (count() <= most_variants && open(*group_.unnumbered_file).size() == probe(0).size());
    }

    /// So many pictures of so few pixels are frames, and detection would take a fifth of their build's time.
    bool are_many_small_pictures(Size size) const {
        constexpr int least_files = 8;
        constexpr int longest_side = 32;
        const auto [shorter, longer] = std::minmax(size.w, size.h);
        return count() >= least_files && longer <= longest_side && longer < 2 * shorter;
    }

    bool ends_look_like_frames() {
        PictureProbe& first = probe(0);
        if (first.header().frames > 1) return false;
        const ArtSettings& overrides = of_numbered_->read.overrides;
        if (overrides.cut) return std::holds_alternative<WholeCell>(*overrides.cut);
        if (overrides.cell) return !first.is_cut_by(overrides.grid_of(*overrides.cell));
        if (const std::optional<Grid> named = grid_from_name(group_.pictures[0].stem.grid, first, overrides))
            return !first.is_cut_by(*named);

        // Playdate's "walk-table-1" is one frame of a sequence.
        if (group_.pictures[0].stem.base.ends_with("-table") && !group_.unnumbered_file) return true;

        PictureProbe& last = probe(count() - 1);
        if (numbers_are_sizes(number(0), first.size(), number(count() - 1), last.size())) return false;
        if (context_.engine.find(group_.pictures[0].file) != nullptr) return true;

        std::vector<Size> cells = group_.siblings->named_cells;
        if (const std::optional<Size> cell = settings_->read.defaults.cell) cells.push_back(*cell);
        const bool same_size = first.size() == last.size();
        if (same_size && cells.empty() && are_many_small_pictures(first.size())) return true;
        // Keeps the likely grids of a picture that is surely or probably a sheet.
        const auto sheet_guess = [&](PictureProbe& picture) {
            std::optional<Guess> guess =
                picture.guess({.folder_cells = cells, .series_length = same_size ? count() : 1});
            if (!guess || guess->verdict == Verdict::single || guess->offers_islands) return std::optional<Guess>();
            std::erase(guess->candidates, Grid{picture.size()});
            const bool is_likely = guess->verdict != Verdict::perhaps_single || guess->confidence < 50;
            return is_likely && !guess->candidates.empty() ? guess : std::nullopt;
        };
        const std::optional<Guess> first_guess = sheet_guess(first);
        if (same_size && !first_guess) return true;
        const std::optional<Guess> last_guess = sheet_guess(last);
        const auto is_sure = [](const std::optional<Guess>& guess) {
            return guess && guess->verdict != Verdict::perhaps_single;
        };
        if ((is_sure(first_guess) || is_sure(last_guess)) && (!same_size || last_guess)) return false;
        if (first_guess && last_guess) {
            // "dm100" and "dm300", of two sizes, are names that end in numbers.
            if (!same_size && number(count() - 1) - number(0) >= std::int64_t{10} * count()) return false;
            doubt_ = warning(Rule::cell_guess,
                             fmt::format("the {} files of '{}' are read as its frames, but each may be a sheet of {}",
                                         count(), name_, to_text(first_guess->candidates[0])),
                             "settle it with --series on or --series off");
        }
        return true;
    }

    const FileGroup& group_;
    const PlanContext& context_;
    std::string name_;
    SharedSettings of_numbered_;  ///< under the name that the files have without their numbers
    SharedSettings settings_;     ///< under `name_`
    std::vector<std::optional<PictureProbe>> probes_;
    std::optional<Diagnostic> doubt_;
};

/// The groups that replace those that point to the regrouping; none if it is declined.
std::vector<FileGroup> chosen_groups(const Regrouping& regrouping, const PlanContext& context) {
    const auto has_section = [&](const std::string& name) {
        const bool is_for_the_series =
            regrouping.of_series && std::ranges::count(regrouping.groups, name, &FileGroup::name) > 0;
        return !is_for_the_series && context.project.has_section(name);
    };
    // A sprite that the project file names keeps its name and its files.
    const bool is_named = std::ranges::any_of(regrouping.replaced, has_section);
    if (!regrouping.of_series) {
        if (!is_named) return regrouping.groups;
        if (regrouping.groups.size() > 1) return {};
        FileGroup kept = regrouping.groups[0];
        kept.pictures[0].keeps_size = true;
        kept.name = picture_name(kept.pictures[0], kept.siblings->folder_name);
        return {std::move(kept)};
    }
    const auto is_wanted = [&](const std::string& name) { return context.is_wanted(name); };
    const auto holds = [&](const FileGroup& series) {
        return SeriesJudge(series, context).accepts(*regrouping.of_series);
    };
    if (is_named ||
        (!context.is_any_wanted(regrouping.replaced) &&
         std::ranges::none_of(regrouping.groups, is_wanted, &FileGroup::name)) ||
        !std::ranges::all_of(regrouping.groups, holds))
        return {};
    std::vector<FileGroup> chosen = regrouping.groups;
    for (FileGroup& series : chosen) series.is_series = true;
    return chosen;
}

/// Whether `other` is plainly no export of `picture`. An export may be a sheet, or enlarged; a packed one has any size.
bool is_another_drawing(PictureProbe other, PictureProbe picture, bool is_packed) {
    constexpr int few_colours = 25;
    const Likeness likeness = picture.likeness_to(other);
    if (!likeness.both_drawn) return false;
    if (likeness.part < few_colours) return true;
    if (is_packed || likeness.colours >= few_colours) return false;
    const Size a = picture.size();
    const Size b = other.size();
    const auto divide = [](int x, int y) { return x % y == 0 || y % x == 0; };
    return !divide(a.w, b.w) && !divide(a.h, b.h);
}

/// The files that were passed over for `picture`, but are drawings of their own: "hero_png", or "hero_frames".
std::vector<FileGroup> take_other_drawings(const FileGroup& group, Picture& picture, const PlanContext& context) {
    std::size_t export_files = 0;
    for (const std::vector<Picture>& files : picture.exports) export_files += files.size();
    const bool is_packed = group.atlas || picture.passed_over.size() > export_files;
    std::vector<FileGroup> others;
    for (std::vector<Picture>& files : picture.exports) {
        FileGroup other{.name = name_with_frames_suffix(group.name),
                        .folder = std::string(folder_of(group.name)),
                        .pictures = std::move(files),
                        .siblings = group.siblings};
        if (!other.siblings) other.siblings = std::make_shared<const Siblings>(Siblings{other.folder});
        Picture& first = other.pictures[0];
        if (other.pictures.size() == 1) {
            first.stem = parse_stem(fmt::format("{}_{}", first.file.stem(), first.file.extension));
            other.name = picture_name(first, other.siblings->folder_name);
        }
        if (!context.is_wanted(group.name) && !context.is_wanted(other.name)) continue;
        const OpenOptions options{.max_pixels = context.project.resolve(group.name)->read.open.max_pixels};
        bool is_another = false;
        succeeds([&] {
            is_another = is_another_drawing({context.probes, first.file, options},
                                            {context.probes, picture.file, options}, is_packed);
        });
        if (!is_another) continue;
        std::set<std::string> paths;
        for (const Picture& each : other.pictures) paths.insert(each.file.path);
        std::erase_if(picture.passed_over, [&](const std::string& path) { return paths.contains(path); });
        others.push_back(std::move(other));
    }
    return others;
}

/// A Flipper's order counts in the numbers of the files.
std::vector<Animation> read_flipper_meta(const FileSystem& files, const Path& path,
                                         std::span<const std::int64_t> numbers) {
    return blaming(path, [&] {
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
    });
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

void plan_apart(FileGroup& group, SeriesJudge& judge, const PlanContext& context, Plans& plans) {
    plan_each(count_of(group.pictures), context.workers, plans, [&](int i, Plans& own) {
        Picture& picture = group.pictures[i];
        // "heart_7x6_1" and "heart_7x6_2" differ in nothing but their grids.
        picture.keeps_size = picture.keeps_size || picture.stem.grid.gap;
        attempt(own.diagnostics, picture.file.path,
                [&] { plan_picture(group, picture, judge.take_probe(i), context, own); });
        for (SpritePlan& plan : own.sprites) plan.numbered_name = judge.name();
        for (Diagnostic& diagnostic : own.diagnostics) {
            if (diagnostic.sprite.empty()) diagnostic.sprite = picture_name(picture, group.siblings->folder_name);
        }
    });
    plans.known_names.push_back(judge.name());
}

SpritePlan plan_series(const FileGroup& group, SeriesJudge& judge, std::vector<PlannedPicture> pictures,
                       const PlanContext& context, Diagnostics& diagnostics) {
    SpritePlan plan{.name = judge.name(),
                    .folder = group.folder,
                    .text = group.text,
                    .origin = {.file = group.path(), .cell_from = CellFrom::series},
                    .settings = context.project.resolve(judge.name())};
    const ArtSettings& overrides = plan.settings->read.overrides;
    plan.count = overrides.count;
    std::vector<Numbered> members;
    for (const Picture& picture : group.pictures) {
        const EnginePicture* known = context.engine.find(picture.file);
        members.push_back(
            {picture.stem.number.value_or(0), picture.file.name, &picture.file, known != nullptr && known->is_played});
        append(plan.origin.passed_over, picture.passed_over);
    }
    std::vector<std::int64_t> numbers;
    const std::vector<int> kept = check_numbering(members, plan.name, diagnostics, !context.engine.empty());
    // An engine places each picture by its pivot, whatever its size.
    if (!context.engine.empty()) plan.cut = WholePictures{.sizes_may_differ = true};
    plan.metadata.delays = delays_in_names(
        group.pictures, std::span(kept).first(std::min(plan.count.value_or(limits::frames), count_of(kept))));
    for (const int index : kept) {
        const Size size = plan.pictures.emplace_back(std::move(pictures[index])).header.size;
        numbers.push_back(members[index].number);
        if (overrides.cut) plan_stated_cut(*overrides.cut, judge.probe(index), count_of(plan.pictures) - 1, plan);
        if (!overrides.cell) continue;
        const Grid grid = overrides.grid_of(*overrides.cell);
        if (grid_shape(size, grid).area() > 1) plan.cut = GridCut{grid};
    }
    if (group.text) {
        plan.metadata.animations = read_flipper_meta(context.project.files(), group.text->path, numbers);
        plan.origin.dark_ink = true;
    }
    return plan;
}

}  // namespace

std::vector<std::string> regroup(std::vector<FileGroup>& groups, const PlanContext& context) {
    std::vector<std::shared_ptr<const Regrouping>> proposed;
    std::map<const Regrouping*, std::vector<FileGroup>> chosen;
    for (const FileGroup& group : groups) {
        if (group.regrouping && chosen.try_emplace(group.regrouping.get()).second) proposed.push_back(group.regrouping);
    }
    context.workers.for_each(count_of(proposed),
                             [&](int i) { chosen.at(proposed[i].get()) = chosen_groups(*proposed[i], context); });
    std::erase_if(
        groups, [&](const FileGroup& group) { return group.regrouping && !chosen.at(group.regrouping.get()).empty(); });

    std::vector<std::string> declined;
    for (const std::shared_ptr<const Regrouping>& regrouping : proposed) {
        std::vector<FileGroup>& replacements = chosen.at(regrouping.get());
        for (const FileGroup& group : regrouping->groups) {
            if (replacements.empty() && context.project.has_section(group.name)) declined.push_back(group.name);
        }
        append(groups, std::move(replacements));
    }

    std::vector<std::vector<FileGroup>> others(groups.size());
    context.workers.for_each(count_of(groups), [&](int i) {
        for (Picture& picture : groups[i].pictures) append(others[i], take_other_drawings(groups[i], picture, context));
    });
    for (std::vector<FileGroup>& each : others) append(groups, std::move(each));
    return declined;
}

void plan_numbered_pictures(FileGroup& group, const PlanContext& context, Plans& plans) {
    SeriesJudge judge(group, context);
    const auto is_wanted = [&](const Picture& picture) {
        return context.is_any_wanted(picture_names(picture, group.siblings->folder_name));
    };
    if (!context.is_wanted(judge.name()) && std::ranges::none_of(group.pictures, is_wanted))
        return plan_apart(group, judge, context, plans);
    const Series setting = judge.setting(false);
    if (setting == Series::off || (setting == Series::automatic && !judge.look_like_frames()))
        return plan_apart(group, judge, context, plans);

    const int count = count_of(group.pictures);
    limits::check_frames("the series", count);
    std::vector<PlannedPicture> pictures(count);
    std::vector<Diagnostics> faults(count);
    context.workers.for_each(count,
                             [&](int i) { attempt(faults[i], {}, [&] { pictures[i] = judge.take_for_plan(i); }); });
    const auto is_animated = [](const PlannedPicture& picture) { return picture.header.frames > 1; };
    if (setting == Series::automatic && std::ranges::any_of(pictures, is_animated))
        return plan_apart(group, judge, context, plans);

    if (!context.is_wanted(judge.name())) return plans.known_names.push_back(judge.name());
    for (Diagnostics& fault : faults) append(plans.diagnostics, std::move(fault));
    if (has_failure(plans.diagnostics)) return;
    if (const std::optional<Diagnostic>& doubt = judge.doubt()) plans.diagnostics.push_back(*doubt);
    plans.sprites.push_back(plan_series(group, judge, std::move(pictures), context, plans.diagnostics));
}

}  // namespace celmill

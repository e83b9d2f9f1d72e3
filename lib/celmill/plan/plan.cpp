#include "celmill/plan/plan.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "celmill/import/importers.h"
#include "celmill/plan/choose_grouping.h"
#include "celmill/plan/companion_files.h"
#include "celmill/plan/composition.h"
#include "celmill/plan/numbering.h"
#include "celmill/plan/picture_probe.h"
#include "celmill/plan/pixel_questions.h"
#include "celmill/plan/plan_described.h"
#include "celmill/plan/plan_maps.h"
#include "celmill/plan/plan_picture.h"
#include "celmill/plan/plan_series.h"

namespace celmill {
namespace {

/// Whether `other` is plainly no export of `picture`. An export may be a sheet, or enlarged; a packed one has any size.
bool is_another_drawing(const ArtFile& other, const ArtFile& picture, bool is_packed, const OpenOptions& options,
                        const PlanContext& context) {
    constexpr int few_colours = 25;
    const Likeness likeness = likeness_of(picture, other, options, context);
    if (!likeness.both_drawn) return false;
    if (likeness.part < few_colours) return true;
    if (is_packed || likeness.colours >= few_colours) return false;
    const Size a = PictureProbe(context, picture, options).size();
    const Size b = PictureProbe(context, other, options).size();
    const auto divide = [](int x, int y) { return x % y == 0 || y % x == 0; };
    return !divide(a.w, b.w) && !divide(a.h, b.h);
}

/// The files that were passed over for `picture`, but are drawings of their own: "hero_png", or "hero_frames".
std::vector<Source> take_other_drawings(const Source& source, Picture& picture, const PlanContext& context) {
    std::size_t export_files = 0;
    for (const std::vector<Picture>& files : picture.exports) export_files += files.size();
    const bool is_packed = source.description || picture.passed_over.size() > export_files;
    std::vector<Source> others;
    for (std::vector<Picture>& files : picture.exports) {
        Source other{.name = name_beside_namesake(source.name),
                     .folder = std::string(folder_of(source.name)),
                     .pictures = std::move(files),
                     .siblings = source.siblings};
        if (!other.siblings) other.siblings = std::make_shared<const Siblings>(Siblings{other.folder});
        Picture& first = other.pictures[0];
        if (other.pictures.size() == 1) {
            first.stem = parse_stem(fmt::format("{}_{}", first.file.stem(), first.file.extension));
            other.name = picture_name(first, other.siblings->folder_name);
        }
        if (!context.is_wanted(source.name) && !context.is_wanted(other.name)) continue;
        const OpenOptions options{.max_pixels = context.options_for(source.name).open.max_pixels};
        bool is_another = false;
        succeeds([&] { is_another = is_another_drawing(first.file, picture.file, is_packed, options, context); });
        if (!is_another) continue;
        std::set<std::string> paths;
        for (const Picture& each : other.pictures) paths.insert(each.file.path);
        std::erase_if(picture.passed_over, [&](const std::string& path) { return paths.contains(path); });
        others.push_back(std::move(other));
    }
    return others;
}

/// A clone without its Git LFS content has one fault, however many pictures it lacks.
void merge_git_lfs_errors(Diagnostics& diagnostics) {
    const auto is_pointer = [](const Diagnostic& each) { return each.hint == git_lfs_hint; };
    const auto count = std::ranges::count_if(diagnostics, is_pointer);
    if (count < 2) return;
    const auto first = std::ranges::find_if(diagnostics, is_pointer);
    first->message = fmt::format("{} files, of which this is the first, are Git LFS pointers and not pictures", count);
    diagnostics.erase(std::remove_if(first + 1, diagnostics.end(), is_pointer), diagnostics.end());
}

void plan_source(Source& source, const PlanContext& context, Plans& plans) {
    plans.other_names.push_back(source.name);
    attempt(plans.diagnostics, source.path(), [&] {
        if (source.description) {
            plan_described(source, context, plans);
        } else if (source.pictures.size() > 1 || source.text) {
            plan_numbered_pictures(source, context, plans);
        } else {
            plan_picture(source, source.pictures[0], std::nullopt, context, plans);
        }
    });
    // So that a sprite's own "allow" also covers what was reported before it had a name.
    for (Diagnostic& diagnostic : plans.diagnostics) {
        if (diagnostic.sprite.empty())
            diagnostic.sprite = plans.sprites.size() == 1 ? plans.sprites[0].name : source.name;
    }
    source = {};
}

}  // namespace

void plan_each(int count, Workers& workers, Plans& plans, const std::function<void(int, Plans&)>& plan) {
    std::vector<Plans> each(count);
    workers.for_each(count, [&](int i) { plan(i, each[i]); });
    plans.sprites.reserve(plans.sprites.size() + count);
    for (Plans& one : each) {
        append(plans.sprites, std::move(one.sprites));
        append(plans.other_names, std::move(one.other_names));
        append(plans.diagnostics, std::move(one.diagnostics));
    }
}

Plans plan_sprites(std::vector<Source> sources, const PlanContext& context) {
    Plans plans{.other_names = choose_grouping(sources, context)};
    std::vector<std::vector<Source>> others(sources.size());
    context.workers.for_each(count_of(sources), [&](int i) {
        for (Picture& picture : sources[i].pictures)
            append(others[i], take_other_drawings(sources[i], picture, context));
    });
    for (std::vector<Source>& each : others) append(sources, std::move(each));
    plan_each(count_of(sources), context.workers, plans,
              [&](int i, Plans& own) { plan_source(sources[i], context, own); });
    merge_git_lfs_errors(plans.diagnostics);
    if (!std::ranges::is_sorted(plans.sprites, {}, &SpritePlan::name))
        std::ranges::stable_sort(plans.sprites, {}, &SpritePlan::name);
    return plans;
}

namespace {

bool has_a_file_of(const SpritePlan& plan, const Selection& selection) {
    if (const auto* joined = std::get_if<JoinedParts>(&plan.cut))
        return std::ranges::any_of(joined->parts,
                                   [&](const SpritePlan& part) { return has_a_file_of(part, selection); });
    const auto has = [&](const ArtFile& file) { return selection.has_file(file.path); };
    const auto has_picture = [&](const PlannedPicture& picture) { return has(picture.file->file()); };
    return std::ranges::any_of(plan.pictures, has_picture) || std::ranges::any_of(plan.linked_texts, has) ||
           (plan.text && has(*plan.text));
}

void attach_settings(SpritePlan& plan, const Project& project, bool is_composed) {
    plan.settings = project.resolve(plan.name);
    if (!is_composed) return;
    Settings own = *plan.settings;
    own.read = plan.options;
    plan.settings = std::make_shared<const Settings>(std::move(own));
    if (auto* joined = std::get_if<JoinedParts>(&plan.cut)) {
        for (SpritePlan& part : joined->parts) attach_settings(part, project, true);
    }
}

bool is_in_part(const Source& source, const Selection& selection) {
    const auto has_picture = [&](const Picture& picture) {
        return selection.has_file(picture.file.path) || std::ranges::any_of(picture.sidecars, [&](const ArtFile& file) {
                   return selection.has_file(file.path);
               });
    };
    return std::ranges::any_of(source.pictures, has_picture) || (source.text && selection.has_file(source.text->path));
}

Diagnostic no_art_in(const Path& path) {
    return {.rule = Rule::missing_art,
            .file = path.generic_string(),
            .message = "there is no art in it",
            .hint = "name a folder of PNG, GIF or Aseprite files; check --exclude"};
}

Diagnostic unconfirmed_cut(const SpritePlan& plan, const Project& project) {
    const std::optional<Size> cell = plan.options.overrides.cell;
    return {.severity = Severity::note,
            .rule = Rule::cell_guess,
            .file = plan.origin.file,
            .sprite = plan.name,
            .message = fmt::format("the cell is an unconfirmed guess{}", cell ? ": " + to_text(*cell) : ""),
            .hint = fmt::format(R"(settle it with 'celmill edit'; or correct it, or delete "unconfirmed", in {})",
                                project.file().path.generic_string())};
}

void check_name_clashes(std::span<const SpritePlan> sprites, Diagnostics& diagnostics) {
    for (std::size_t i = 1; i < sprites.size(); ++i) {
        const SpritePlan& plan = sprites[i];
        if (plan.name != sprites[i - 1].name) continue;
        diagnostics.push_back(
            {.rule = Rule::name_clash,
             .file = plan.origin.file,
             .sprite = plan.name,
             .message = fmt::format("it and {} both make the sprite '{}'", sprites[i - 1].origin.file, plan.name),
             .hint = "rename one, or leave it out with --exclude"});
    }
}

void check_sections(const Project& project, std::span<const std::string> names, Diagnostics& diagnostics) {
    // Each suggestion compares its pattern with every name.
    int suggestions_left = 5;
    const std::vector<SpriteSection>& sections = project.file().sections;
    std::vector<bool> matched(sections.size());
    for (const std::string& name : names) {
        for (const int index : project.sections_matching(name)) matched[index] = true;
    }
    for (std::size_t i = 0; i < sections.size(); ++i) {
        if (matched[i]) continue;
        diagnostics.push_back({.severity = Severity::warning,
                               .rule = Rule::unmatched_entry,
                               .file = project.file().path.generic_string(),
                               .message = fmt::format(R"("{}" under "sprites" matches no sprite)", sections[i].pattern),
                               .hint = suggestions_left-- > 0 ? suggestion(sections[i].pattern, names) : ""});
    }
}

/// A section may name a run of files that it then takes apart, so those names count too.
std::vector<std::string> all_names(Plans& plans) {
    std::vector<std::string> names = std::move(plans.other_names);
    for (const SpritePlan& plan : plans.sprites) names.push_back(plan.name);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

}  // namespace

std::vector<ArtFolder> list_art(const Project& project, Inputs& inputs, Workers& workers, Diagnostics& diagnostics) {
    const auto outputs_in = [&](const Path& folder) { return built_files(project.files(), folder); };
    std::vector<ArtFolder> folders =
        list_files(project.art(), project.settings().exclude, outputs_in, inputs, workers, diagnostics);
    // A template for some other tool's atlas looks much like one.
    for (ArtFolder& folder : folders)
        std::erase_if(folder.files,
                      [](const ArtFile& file) { return file.extension == "mustache" && !file.requested; });
    return folders;
}

std::vector<SpritePlan> plan_art(const Project& project, std::vector<ArtFolder> folders, const Selection& selection,
                                 Inputs& inputs, Observations& observations, Workers& workers,
                                 Diagnostics& diagnostics) {
    const auto is_cut_by_section = [&](const std::string& name) {
        const ReadOptions options = project.settings_for(name).read;
        return options.has_exact_section && (options.overrides.cell || options.series != Series::automatic);
    };
    std::vector<MapFiles> maps = take_maps(folders, inputs, diagnostics);
    CompanionFiles companions(project.settings().companions, folders, inputs);
    for (const std::string& name : companions.unused_names()) {
        diagnostics.push_back(note(Rule::ignored_setting, fmt::format("--companions {} matches no picture", name),
                                   fmt::format("that of hero.png is hero_{}.png, beside it", name)));
    }
    std::vector<Source> sources = group_sources(
        classify_files(std::move(folders), is_cut_by_section, inputs, diagnostics), project.files(), workers);
    const Composition composition(project);
    // A sprite that is made of others needs them all, whichever files were named.
    if (selection.names_files() && !composition.is_used())
        std::erase_if(sources, [&](const Source& source) { return !is_in_part(source, selection); });

    const PlanContext context{
        .files = project.files(),
        .workers = workers,
        .observations = observations,
        .options_for = [&](const std::string& name) { return composition.options_for(name); },
        .is_wanted = [&](const std::string& name) { return selection.has_name(name) || composition.involves(name); }};
    Plans plans = plan_sprites(std::move(sources), context);
    plan_maps(std::move(maps), context, plans);
    for (const SpritePlan& plan : plans.sprites) {
        if (plan.options.is_unconfirmed) plans.diagnostics.push_back(unconfirmed_cut(plan, project));
    }
    composition.apply(plans);
    for (SpritePlan& plan : plans.sprites) attach_settings(plan, project, composition.is_used());
    for (SpritePlan& plan : plans.sprites) companions.attach_to(plan);
    std::erase_if(plans.diagnostics, [&](const Diagnostic& each) {
        return !selection.has_name(each.sprite) && !(is_failure(each, false) && composition.involves(each.sprite));
    });
    append(diagnostics, std::move(plans.diagnostics));

    const std::vector<std::string> names = all_names(plans);
    std::erase_if(plans.sprites, [&](const SpritePlan& plan) {
        return (composition.is_used() || std::holds_alternative<MapCut>(plan.cut)) && !is_selected(plan, selection);
    });
    // A section may well be for art that could not be read, or that was not asked for.
    if (!has_failure(diagnostics)) {
        if (plans.sprites.empty())
            diagnostics.push_back(names.empty() || selection.is_all()
                                      ? no_art_in(selection.names_files() ? selection.paths[0] : project.art()[0])
                                      : nothing_selected(selection, names));
        if (!selection.names_files()) check_sections(project, names, diagnostics);
    }
    check_name_clashes(plans.sprites, diagnostics);
    return std::move(plans.sprites);
}

PlannedArt plan_art(const Project& project, Workers& workers) {
    PlannedArt art{project.inputs()};
    if (!project.file().path.empty()) art.inputs.ignore(project.settings().out);
    std::vector<ArtFolder> folders = list_art(project, art.inputs, workers, art.diagnostics);
    Observations observations;
    art.sprites =
        plan_art(project, std::move(folders), project.selection(), art.inputs, observations, workers, art.diagnostics);
    return art;
}

Diagnostic nothing_selected(const Selection& selection, std::span<const std::string> names) {
    if (selection.globs.empty()) return no_art_in(selection.paths[0]);
    return {.rule = Rule::no_match,
            .message = "nothing matches --sprite " + join(selection.globs, " or "),
            .hint = suggestion(selection.globs[0], names)};
}

bool is_selected(const SpritePlan& plan, const Selection& selection) {
    return selection.has_name(plan.name) && has_a_file_of(plan, selection);
}

}  // namespace celmill

#include "celmill/plan/plan.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/import/importers.h"
#include "celmill/plan/plan_group.h"

namespace celmill {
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

bool has_a_file_of(const FileGroup& group, const Selection& selection) {
    const auto has_picture = [&](const Picture& picture) {
        return selection.has_file(picture.file.path) || std::ranges::any_of(picture.sidecars, [&](const ArtFile& file) {
                   return selection.has_file(file.path);
               });
    };
    return std::ranges::any_of(group.pictures, has_picture) || (group.text && selection.has_file(group.text->path));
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

void plan_group(FileGroup& group, const PlanContext& context, Plans& plans) {
    plans.known_names.push_back(group.name);
    attempt(plans.diagnostics, group.path(), [&] {
        if (group.atlas) {
            plan_atlas(group, context, plans);
        } else if (group.pictures.size() > 1 || group.text) {
            plan_numbered_pictures(group, context, plans);
        } else {
            plan_picture(group, group.pictures[0], std::nullopt, context, plans);
        }
    });
    // So that a sprite's own "allow" also covers what was reported before it had a name.
    for (Diagnostic& diagnostic : plans.diagnostics) {
        if (diagnostic.sprite.empty())
            diagnostic.sprite = plans.sprites.size() == 1 ? plans.sprites[0].name : group.name;
    }
    group = {};  // to free its memory
}

Diagnostic no_art_in(const Path& path) {
    return {.rule = Rule::missing_art,
            .file = path.generic_string(),
            .message = "there is no art in it",
            .hint = "name a folder of PNG, GIF or Aseprite files; check --exclude"};
}

Diagnostic unconfirmed_cut(const SpritePlan& plan, const Project& project) {
    const std::optional<Size> cell = plan.settings->read.overrides.cell;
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

/// Names, resolves and cuts the sprites of each group. One that cannot be planned is left out, with an error.
Plans plan_sprites(std::vector<FileGroup> groups, std::vector<MapFiles> maps, const PlanContext& context) {
    // A sprite that is made of others needs them all, whichever files were named.
    if (context.selection.names_files() && !context.project.composes())
        std::erase_if(groups, [&](const FileGroup& group) {
            return !has_a_file_of(group, context.selection) && !context.engine.needs(group.name);
        });
    Plans plans{.known_names = regroup(groups, context)};
    plan_each(count_of(groups), context.workers, plans,
              [&](int i, Plans& own) { plan_group(groups[i], context, own); });
    context.engine.animate(context, plans);
    plan_maps(std::move(maps), context, plans);
    if (!std::ranges::is_sorted(plans.sprites, {}, &SpritePlan::name))
        std::ranges::stable_sort(plans.sprites, {}, &SpritePlan::name);
    merge_git_lfs_errors(plans.diagnostics);
    for (const SpritePlan& plan : plans.sprites) {
        if (plan.settings->read.is_unconfirmed) plans.diagnostics.push_back(unconfirmed_cut(plan, context.project));
    }
    return plans;
}

/// Keeps the sprites that were asked for, and their diagnostics. Reports an empty selection and unmatched sections.
std::vector<SpritePlan> keep_selected(Plans plans, const PlanContext& context, Diagnostics& diagnostics) {
    const Selection& selection = context.selection;
    std::erase_if(plans.diagnostics, [&](const Diagnostic& each) {
        return !(is_failure(each, false) ? context.is_wanted(each.sprite) : selection.has_name(each.sprite));
    });
    append(diagnostics, std::move(plans.diagnostics));

    std::vector<std::string>& names = plans.known_names;
    for (const SpritePlan& plan : plans.sprites) names.push_back(plan.name);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::erase_if(plans.sprites, [&](const SpritePlan& plan) {
        return (context.project.composes() || context.engine.needs(plan.name) ||
                std::holds_alternative<MapCut>(plan.cut)) &&
               !is_selected(plan, selection);
    });
    // A section may well be for art that could not be read, or that was not asked for.
    if (!has_failure(diagnostics)) {
        if (plans.sprites.empty())
            diagnostics.push_back(
                names.empty() || selection.is_all()
                    ? no_art_in(selection.names_files() ? selection.paths[0] : context.project.art()[0])
                    : nothing_selected(selection, names));
        if (!selection.names_files()) check_sections(context.project, names, diagnostics);
    }
    return std::move(plans.sprites);
}

/// A file that is very large, or cannot be read, stays known by its stamp.
void digest_contents(std::span<ArtFolder> folders, const FileSystem& files, Workers& workers) {
    constexpr std::int64_t most_bytes = 32 << 20;
    std::vector<ArtFile*> art;
    for (ArtFolder& folder : folders) {
        for (ArtFile& file : folder.files) {
            const bool may_be_art = names_a_picture(file.extension) || names_an_atlas_file(file.extension) ||
                                    std::ranges::count(companion_extensions(), file.extension) > 0;
            if (may_be_art && file.stamp.size <= most_bytes) art.push_back(&file);
        }
    }
    workers.for_each(count_of(art),
                     [&](int i) { succeeds([&] { art[i]->content = digest(files.read(art[i]->path)); }); });
}

}  // namespace

std::vector<ArtFolder> list_art(const Project& project, Inputs& inputs, Workers& workers, Diagnostics& diagnostics) {
    const Listing listing{project.settings().exclude, project.settings().engine == EngineUse::automatic};
    std::vector<ArtFolder> folders = list_files(project.art(), listing, inputs, workers, diagnostics);
    // A template for some other tool's atlas looks much like an atlas.
    const auto is_template = [](const ArtFile& file) { return file.extension == "mustache" && !file.requested; };
    for (ArtFolder& folder : folders) std::erase_if(folder.files, is_template);
    return folders;
}

std::vector<SpritePlan> plan_art(const Project& project, std::vector<ArtFolder> folders, const Selection& selection,
                                 Inputs& inputs, ProbeCache& cache, Workers& workers, Diagnostics& diagnostics) {
    std::vector<EngineProject> engines = read_engine_projects(project, folders, inputs, cache, workers, diagnostics);
    std::vector<Path> roots;
    for (const EngineProject& each : engines) roots.push_back(project.files().canonical(each.root));
    EngineArt engine(std::move(engines), folders, inputs);
    ProbeContext probes{project.files(), cache};
    const PlanContext context{project, selection, workers, probes, engine, std::move(roots)};

    std::vector<MapFiles> maps = take_maps(folders, inputs, diagnostics);
    CompanionFiles companions(project.settings().companions, folders, inputs, diagnostics);
    std::vector<ClassifiedFolder> classified = classify_files(std::move(folders), project, inputs, diagnostics);
    std::vector<FileGroup> groups = group_files(std::move(classified), project.files(), workers);
    engine.name_sprites(groups, selection);
    Plans plans = plan_sprites(std::move(groups), std::move(maps), context);
    compose(project, plans);
    for (SpritePlan& plan : plans.sprites) companions.attach_to(plan);
    std::vector<SpritePlan> sprites = keep_selected(std::move(plans), context, diagnostics);
    check_name_clashes(sprites, diagnostics);
    return sprites;
}

PlannedArt plan_art(const Project& project, Workers& workers, ProbeCache* by_content) {
    PlannedArt art{project.inputs()};
    if (!project.file().path.empty()) art.inputs.ignore(project.settings().out);
    std::vector<ArtFolder> folders = list_art(project, art.inputs, workers, art.diagnostics);
    if (by_content != nullptr) digest_contents(folders, project.files(), workers);
    ProbeCache own;
    ProbeCache& cache = by_content != nullptr ? *by_content : own;
    art.sprites =
        plan_art(project, std::move(folders), project.selection(), art.inputs, cache, workers, art.diagnostics);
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

bool PlanContext::is_any_wanted(std::span<const std::string> names) const {
    return std::ranges::any_of(names, [&](const std::string& name) { return is_wanted(name); });
}

bool PlanContext::is_in_engine_project(const ArtFile& file) const {
    const Path folder = project.files().canonical((Path(".") / file.path).parent_path());
    return std::ranges::any_of(engine_roots, [&](const Path& root) { return is_within(folder, root); });
}

void plan_each(int count, Workers& workers, Plans& plans, const std::function<void(int, Plans&)>& plan) {
    std::vector<Plans> each(count);
    workers.for_each(count, [&](int i) { plan(i, each[i]); });
    plans.sprites.reserve(plans.sprites.size() + count);
    for (Plans& one : each) {
        append(plans.sprites, std::move(one.sprites));
        append(plans.known_names, std::move(one.known_names));
        append(plans.diagnostics, std::move(one.diagnostics));
    }
}

}  // namespace celmill

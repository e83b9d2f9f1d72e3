#include "celmill/pipeline/art.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/load/load.h"
#include "celmill/pipeline/manifest.h"
#include "celmill/plan/companion_files.h"
#include "celmill/plan/composition.h"
#include "celmill/plan/plan_maps.h"

namespace celmill {
namespace {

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
    for (SpritePlan& plan : plans.sprites) companions.attach_to(plan);
    std::erase_if(plans.diagnostics, [&](const Diagnostic& each) {
        return !selection.has_name(each.sprite) && !(is_failure(each, false) && composition.involves(each.sprite));
    });
    append(diagnostics, std::move(plans.diagnostics));

    const std::vector<std::string> names = all_names(plans);
    std::erase_if(plans.sprites, [&](const SpritePlan& plan) {
        return (composition.is_used() || std::holds_alternative<MapCut>(plan.cut)) && !selection.has_sprite(plan);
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

std::optional<Sprite> try_to_load(SpritePlan plan, Workers& workers, Diagnostics& diagnostics) {
    const std::string name = plan.name;
    const std::string file = plan.origin.file;
    std::optional<Sprite> sprite;
    Diagnostics own;
    attempt(own, file, [&] { sprite = load_sprite(std::move(plan), workers, own); });
    for (Diagnostic& diagnostic : own) diagnostic.sprite = name;
    append(diagnostics, std::move(own));
    return sprite;
}

void visit_sprites(const Project& project, PlannedArt& art, Workers& workers,
                   const std::function<void(int index, Sprite&, const Settings&)>& visit,
                   const std::function<void(int index)>& after) {
    const std::vector<std::string>& wanted = project.settings().only_animations;
    std::vector<Diagnostics> reported(art.sprites.size());
    std::atomic<bool> found = false;
    const auto load_and_visit = [&](int i) {
        std::optional<Sprite> sprite = try_to_load(std::move(art.sprites[i]), workers, reported[i]);
        if (!sprite) return;
        std::erase_if(sprite->animations, [&](const Animation& animation) {
            return !wanted.empty() && !any_glob_matches(wanted, animation.name);
        });
        if (sprite->animations.empty()) return;
        found = true;
        const std::string file = sprite->origin.file;
        attempt(reported[i], file, [&] { visit(i, *sprite, project.settings_for(*sprite)); });
    };
    workers.for_each(count_of(art.sprites), [&](int i) {
        load_and_visit(i);
        if (after) after(i);
    });
    art.sprites.clear();
    for (Diagnostics& each : reported) append(art.diagnostics, std::move(each));
    if (!found && !has_failure(art.diagnostics)) {
        art.diagnostics.push_back({.rule = Rule::no_match,
                                   .message = "nothing matches --animation " + join(wanted, " or "),
                                   .hint = "'celmill inspect' lists what there is"});
    }
    project.filter_diagnostics(art.diagnostics);
}

void describe_sprites(const Project& project, PlannedArt& art, Workers& workers,
                      const std::function<std::string(Sprite&, const Settings&)>& describe,
                      const std::function<void(const std::string&)>& take) {
    std::vector<std::optional<std::string>> texts(art.sprites.size());
    std::vector<bool> is_done(texts.size());
    std::size_t next = 0;
    std::mutex mutex;
    visit_sprites(
        project, art, workers,
        [&](int index, Sprite& sprite, const Settings& settings) { texts[index] = describe(sprite, settings); },
        [&](int index) {
            // Held while a slow reader takes the text, so that the other threads wait too.
            const std::scoped_lock lock(mutex);
            is_done[index] = true;
            while (next < texts.size() && is_done[next]) {
                if (const std::optional<std::string> text = std::exchange(texts[next++], {})) take(*text);
            }
        });
}

}  // namespace celmill

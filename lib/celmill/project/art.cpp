#include "celmill/project/art.h"

#include <set>

#include <fmt/core.h>

#include "celmill/base/files.h"
#include "celmill/base/path.h"
#include "celmill/base/text.h"
#include "celmill/source/file_type.h"

namespace celmill {
namespace {

bool is_in_part(const Source& source, std::span<const std::string> part) {
    return std::ranges::any_of(source.files(), [&](const ArtFile* file) {
        const std::string path = canonical_path(file->path);
        return std::ranges::any_of(part, [&](const std::string& asked) { return is_within(path, asked); });
    });
}

void check_entries(const Project& project, const Art& art, std::span<const Naming> sprites, Diagnostics& diagnostics) {
    // An entry may name a run of files that it then takes apart, so the names of sources count too.
    std::set<std::string> known;
    for (const Naming& sprite : sprites) known.insert(sprite.name);
    for (const Source& source : art.sources) known.insert(source.name);
    const std::vector<std::string> names(known.begin(), known.end());
    for (const SpriteEntry& entry : project.file().entries) {
        if (known.contains(entry.pattern) ||
            std::ranges::any_of(names, [&](const std::string& name) { return glob_matches(entry.pattern, name); }))
            continue;
        diagnostics.push_back(warning(Rule::unmatched_entry,
                                      fmt::format("the entry \"{}\" matches no sprite", entry.pattern),
                                      suggestion(entry.pattern, names)));
        diagnostics.back().file = project.file().path;
    }
}

bool is_wanted(std::span<const std::string> globs, std::string_view name) {
    return globs.empty() || any_glob_matches(globs, name);
}

/// What came of loading some sources.
struct Visited {
    Diagnostics diagnostics;
    std::vector<Naming> names;
    int selected = 0;
};

Visited visit_sources(const Project& project, std::span<const Source> sources, Workers& workers,
                      const std::function<void(Sprite&, const Source&)>& visit) {
    const Settings& settings = project.settings();
    std::vector<Visited> each(sources.size());
    workers.for_each(count_of(sources), [&](int i) {
        Loading loading{.workers = &workers};
        Loaded loaded = load_source(project, sources[i], loading);
        if (loaded.apart) each[i] = visit_sources(project, take_apart(sources[i]), workers, visit);
        append(each[i].diagnostics, std::move(loading.diagnostics));
        for (Sprite& sprite : loaded.sprites) {
            each[i].names.push_back({sprite.name, sprite.origin.file});
            if (std::ranges::none_of(sprite.animations, [&](const Animation& animation) {
                    return is_selected(sprite, animation, settings);
                }))
                continue;
            ++each[i].selected;
            attempt(each[i].diagnostics, each[i].names.back().file, [&] { visit(sprite, sources[i]); });
        }
    });
    Visited all;
    for (Visited& one : each) {
        append(all.diagnostics, std::move(one.diagnostics));
        std::ranges::move(one.names, std::back_inserter(all.names));
        all.selected += one.selected;
    }
    return all;
}

}  // namespace

std::vector<ArtFolder> list_art(const Project& project, const std::string& out, Diagnostics& diagnostics) {
    return discover(project.art(), {.exclude = project.settings().exclude, .out = out}, diagnostics);
}

Art sort_art(const Project& project, std::vector<ArtFolder> folders, Diagnostics& diagnostics) {
    Art art{.folders = std::move(folders)};
    art.sources = find_sources(art.folders, diagnostics);
    if (!project.part().empty())
        std::erase_if(art.sources, [&](const Source& source) { return !is_in_part(source, project.part()); });
    return art;
}

Loaded load_source(const Project& project, const Source& source, Loading& loading) {
    loading.options_for = [&project](const std::string& name) { return project.settings_for(name).read; };
    return load(source, loading);
}

void check_names(const Project& project, const Art& art, std::vector<Naming> names, Diagnostics& diagnostics) {
    const bool has_faults = has_failure(diagnostics);
    if (names.empty() && !has_faults) {
        diagnostics.push_back({.rule = Rule::missing_art,
                               .file = project.art()[0],
                               .message = "there is no art in it",
                               .hint = "name a folder of PNG, GIF or Aseprite files; check --exclude"});
    }
    std::ranges::stable_sort(names, {}, &Naming::name);
    for (std::size_t i = 1; i < names.size(); ++i) {
        if (names[i].name != names[i - 1].name) continue;
        diagnostics.push_back(
            {.rule = Rule::name_clash,
             .file = names[i].file,
             .sprite = names[i].name,
             .message = fmt::format("it and {} both make the sprite '{}'", names[i - 1].file, names[i].name),
             .hint = "rename one, or leave it out with --exclude"});
    }
    // An entry may well be for art that failed to load, or that was not asked for.
    if (!has_faults && project.part().empty()) check_entries(project, art, names, diagnostics);
}

Diagnostics visit_sprites(const Project& project, Workers& workers,
                          const std::function<void(Sprite&, const Source&)>& visit) {
    const Settings& settings = project.settings();
    Diagnostics diagnostics;
    const Art art =
        sort_art(project, list_art(project, project.file().path.empty() ? "" : settings.out, diagnostics), diagnostics);
    Visited visited = visit_sources(project, art.sources, workers, visit);
    append(diagnostics, std::move(visited.diagnostics));
    check_names(project, art, visited.names, diagnostics);
    std::erase_if(diagnostics, [&](const Diagnostic& each) {
        return !each.sprite.empty() && !is_wanted(settings.only_sprites, each.sprite);
    });
    if (visited.selected == 0 && !has_failure(diagnostics)) {
        std::vector<std::string> names;
        for (const Naming& sprite : visited.names) names.push_back(sprite.name);
        const bool has_sprite =
            std::ranges::any_of(names, [&](const std::string& name) { return is_wanted(settings.only_sprites, name); });
        diagnostics.push_back(
            {.rule = Rule::no_match,
             .message = fmt::format("nothing matches {} {}", has_sprite ? "--animation" : "--sprite",
                                    join(has_sprite ? settings.only_animations : settings.only_sprites, " or ")),
             .hint = has_sprite || settings.only_sprites.empty() ? "'celmill inspect' lists what there is"
                                                                 : suggestion(settings.only_sprites[0], names)});
    }
    project.sift(diagnostics);
    return diagnostics;
}

std::vector<std::string> art_files(const Project& project) {
    Diagnostics reported_when_loaded;
    std::vector<std::string> paths;
    for (const ArtFolder& folder : list_art(project, {}, reported_when_loaded)) {
        for (const ArtFile& file : folder.files) {
            if (names_a_picture(type_by_extension(file.leaf))) paths.push_back(file.path);
        }
    }
    return paths;
}

bool is_selected(const Sprite& sprite, const Animation& animation, const Settings& settings) {
    return is_wanted(settings.only_sprites, sprite.name) && is_wanted(settings.only_animations, animation.name);
}

void narrow_animations(Sprite& sprite, const Settings& settings) {
    std::erase_if(sprite.animations,
                  [&](const Animation& animation) { return !is_wanted(settings.only_animations, animation.name); });
}

}  // namespace celmill

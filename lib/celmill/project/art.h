#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "celmill/base/workers.h"
#include "celmill/project/project.h"
#include "celmill/source/load.h"

namespace celmill {

/// A project's art, found but not decoded.
struct Art {
    std::vector<ArtFolder> folders;
    std::vector<Source> sources;
};

/// Lists the project's files. `out` is never entered.
std::vector<ArtFolder> list_art(const Project& project, const std::string& out, Diagnostics& diagnostics);

Art sort_art(const Project& project, std::vector<ArtFolder> folders, Diagnostics& diagnostics);

/// Loads one source with the project's settings.
Loaded load_source(const Project& project, const Source& source, Loading& loading);

/// A sprite's name, and the file to blame for it.
struct Naming {
    std::string name;
    std::string file;
};

/// Reports art with no sprite, sprites that share a name, and entries of the project file that match nothing.
void check_names(const Project& project, const Art& art, std::vector<Naming> names, Diagnostics& diagnostics);

/// Loads the sprites that `--sprite` and `--animation` select, and hands each to `visit`, from any thread. Each
/// is freed before the next is loaded, unless `visit` keeps it. The sprites still have all their animations.
/// Returns the diagnostics of reading and of `visit`, sifted.
Diagnostics visit_sprites(const Project& project, Workers& workers,
                          const std::function<void(Sprite&, const Source&)>& visit);

/// The path of every file in the project's art folders.
std::vector<std::string> art_files(const Project& project);

/// Whether `--sprite` and `--animation` let it through.
bool is_selected(const Sprite& sprite, const Animation& animation, const Settings& settings);

/// Drops the animations that `--animation` leaves out.
void narrow_animations(Sprite& sprite, const Settings& settings);

/// What `make(sprite, settings)` gives for each sprite, in the order of their names.
template <class Make>
auto map_sprites(const Project& project, Workers& workers, Diagnostics& diagnostics, Make make) {
    using Result = std::invoke_result_t<Make, Sprite&, const Settings&>;
    std::vector<std::pair<std::string, Result>> named;
    std::mutex mutex;
    append(diagnostics, visit_sprites(project, workers, [&](Sprite& sprite, const Source& /*source*/) {
               std::string name = sprite.name;
               Result result = make(sprite, project.settings_for(sprite));
               const std::scoped_lock lock(mutex);
               named.emplace_back(std::move(name), std::move(result));
           }));
    std::ranges::sort(named, {}, &std::pair<std::string, Result>::first);
    std::vector<Result> results;
    results.reserve(named.size());
    for (auto& each : named) results.push_back(std::move(each.second));
    return results;
}

}  // namespace celmill

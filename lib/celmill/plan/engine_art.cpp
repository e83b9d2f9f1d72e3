// Finds the pictures of an engine's data among the art, notes what is missing, and names the sprites of its clips.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "celmill/base/text.h"
#include "celmill/export/symbol.h"
#include "celmill/import/importers.h"
#include "celmill/plan/plan_engine.h"

namespace celmill {
namespace {

using engine::Area;
using engine::ClipFrame;
using engine::EngineClip;

/// What a clip names that is not there, and the other clips that lack the same.
struct Losses {
    engine::MissingFrame first;
    std::set<std::string> names;
    /// A clip with nothing left may be for art that is kept out of the repository, such as a bought pack.
    bool is_fault = false;
    int other_clips = 0;
};

/// Whether a picture that is not there is of a kind that celmill reads, in a folder that is there. Unity deletes a
/// picture's .meta with it, so one that remains is for a picture that is kept elsewhere.
bool seems_deleted(const Path& picture, const FileSystem& files) {
    return names_a_picture(extension_of(picture)) && files.exists(picture.parent_path() / ".") &&
           !files.exists(picture.generic_string() + ".meta");
}

Diagnostic missing_frame(const Losses& losses) {
    const auto& [first, names, is_fault, other_clips] = losses;
    Diagnostic noted = note_at(first.place, Rule::missing_frame,
                               fmt::format("{}{} cannot find {}{}", first.clip.empty() ? "it" : "'" + first.clip + "'",
                                           other_clips > 0 ? " and " + plural(other_clips, "other clip") : "",
                                           first.what, and_more(names.size())),
                               "restore it, or correct the animation in the engine's editor");
    noted.animation = normal_name(first.clip);
    noted.warns_in_check = is_fault;
    return noted;
}

/// By the file and the name of each clip.
using ClipLosses = std::map<std::pair<std::string, std::string>, Losses>;

/// One finding for all the clips that first lack the same thing.
Diagnostics missing_frames(const ClipLosses& losses) {
    std::map<std::pair<std::string, bool>, Losses> causes;
    for (const auto& [clip, own] : losses) {
        Losses& all = causes.try_emplace({own.first.what, own.is_fault}, own).first->second;
        all.names.insert(own.names.begin(), own.names.end());
        all.other_clips += clip != std::pair{all.first.place.file, all.first.clip};
    }
    Diagnostics findings;
    for (const auto& each : causes) findings.push_back(missing_frame(each.second));
    return findings;
}

/// The engines' editors find it on Windows and macOS, so the art is not at fault.
Diagnostic other_case(const Place& place, const std::string& stated, const ArtFile& file) {
    return note_at(place, Rule::missing_frame,
                   fmt::format("{} is read for {}, which differs in case", file.path, stated),
                   "spell them alike, or an exported game or Linux may not find it");
}

/// The file at that path, or else one whose path differs only in case.
ArtByPath::const_iterator find_in_any_case(const ArtByPath& art, const Path& path) {
    const auto [first, end] = art.equal_range(fold_case(path.generic_string()));
    const auto exact = std::find_if(first, end, [&](const auto& each) { return each.second.first == path; });
    return exact != end ? exact : first != end ? first : art.end();
}

}  // namespace

Diagnostic note_at(const Place& place, Rule rule, std::string message, std::string hint) {
    Diagnostic noted = note(rule, std::move(message), std::move(hint));
    noted.file = place.file;
    noted.stated_at = place;
    return noted;
}

std::string and_more(std::size_t all) {
    return all > 1 ? fmt::format(" (and {} more)", all - 1) : "";
}

std::vector<std::string> pictures_of(std::span<const EngineClip> clips) {
    std::vector<std::string> paths;
    std::set<std::string_view> seen;
    for (const EngineClip& clip : clips) {
        for (const ClipFrame& frame : clip.frames) {
            if (frame.area && seen.insert(frame.area->picture).second) paths.push_back(frame.area->picture);
        }
    }
    return paths;
}

EngineArt::EngineArt(std::vector<EngineProject> projects, std::span<const ArtFolder> folders, Inputs& inputs) {
    if (projects.empty()) return;
    ArtByPath art;
    std::map<Path, std::string> folder_names;
    for (const ArtFolder& folder : folders) {
        const Path place = inputs.files().canonical(folder.path);
        folder_names.emplace(place, folder.name);
        for (const ArtFile& file : folder.files) {
            if (names_a_picture(file.extension))
                art.emplace(fold_case((place / file.name).generic_string()), std::pair{place / file.name, &file});
        }
    }
    for (EngineProject& project : projects) add_project(std::move(project), art, inputs);
    for (auto& [path, file] : clip_files_) {
        const auto folder = folder_names.find(inputs.files().canonical(path).parent_path());
        file.sprite = name_in(folder == folder_names.end() ? "" : folder->second, normal_name(stem_of(path)));
    }
    // A file outside the art is reported only if it plays some of the art.
    std::erase_if(diagnostics_, [&](const Diagnostic& each) {
        return !clip_files_.contains(each.sprite) &&
               !folder_names.contains(inputs.files().canonical(each.sprite).parent_path());
    });
}

/// Until the sprites have their names, a note's `sprite` is the file that it is about.
void EngineArt::report(Diagnostic noted) {
    noted.sprite = noted.file;
    diagnostics_.push_back(std::move(noted));
}

/// Null if the picture that the data names is not among the art.
EnginePicture* EngineArt::find_picture(const Path& root, const std::string& name, const Place& place,
                                       const ArtByPath& art) {
    const Path path = root / normal_name(name);
    const auto listed = find_in_any_case(art, path);
    if (listed == art.end()) return nullptr;
    const ArtFile& file = *listed->second.second;
    if (listed->second.first != path) report(other_case(place, name, file));
    return &pictures_.try_emplace(file.path, EnginePicture{file}).first->second;
}

void EngineArt::add_project(EngineProject project, const ArtByPath& art, Inputs& inputs) {
    const Path root = inputs.files().canonical(project.root);
    const std::string prefix = below(project.root, "").generic_string();
    const auto respell = [&](Place& place) { place.file.insert(0, prefix); };
    std::map<std::string, EnginePicture*> known;
    const auto in_art = [&](auto& stated) {
        const auto [found, is_new] = known.try_emplace(stated.picture);
        respell(stated.place);
        if (is_new) found->second = find_picture(root, stated.picture, stated.place, art);
        if (found->second != nullptr) stated.picture = found->second->file.path;
        return found->second;
    };
    for (Area& area : project.data.areas) {
        if (EnginePicture* picture = in_art(area)) picture->areas.push_back(std::move(area));
    }
    for (engine::TileGrid& tiles : project.data.tile_grids) {
        if (EnginePicture* picture = in_art(tiles); picture != nullptr && !picture->tiles) picture->tiles = tiles;
    }
    ClipLosses losses;
    const auto add_loss = [&](const engine::MissingFrame& missing, bool is_fault) {
        Losses& own = losses.try_emplace({missing.place.file, missing.clip}, Losses{missing}).first->second;
        own.names.insert(missing.what);
        own.is_fault |= is_fault;
    };
    for (engine::MissingFrame& missing : project.data.missing) {
        respell(missing.place);
        add_loss(missing, missing.has_picture);
    }
    std::set<std::string> found_outside;
    for (EngineClip& clip : project.data.clips) {
        respell(clip.place);
        bool has_art = false;
        std::string foreign;
        for (ClipFrame& frame : clip.frames) {
            if (!frame.area) continue;
            if (EnginePicture* picture = in_art(*frame.area)) {
                picture->areas.emplace_back(*frame.area).is_played = true;
                has_art = picture->is_played = true;
            } else if (found_outside.contains(frame.area->picture) ||
                       look_for_file(inputs, below(project.root, frame.area->picture))) {
                foreign = *found_outside.insert(frame.area->picture).first;
            } else {
                add_loss({clip.name, "the picture " + frame.area->picture, clip.place},
                         seems_deleted(below(project.root, frame.area->picture), inputs.files()));
                frame = {};  // with no delay, so it is left out
            }
        }
        if (!has_art) continue;
        if (const auto own = losses.find({clip.place.file, clip.name}); own != losses.end())
            own->second.is_fault = true;
        std::vector<EngineClip>& clips = clip_files_[clip.place.file].clips;
        if (foreign.empty()) {
            clips.push_back(std::move(clip));
            continue;
        }
        report(
            note_at(clip.place, Rule::partly_read,
                    fmt::format("'{}' is left out: it also plays {}, which is not among the art", clip.name, foreign)));
    }
    for (Diagnostic& each : missing_frames(losses)) report(std::move(each));
}

void EngineArt::name_sprites(std::span<const FileGroup> groups, const Selection& selection) {
    if (clip_files_.empty() && diagnostics_.empty()) return;
    std::vector<const FileGroup*> all;
    std::set<const Regrouping*> regroupings;
    for (const FileGroup& group : groups) {
        all.push_back(&group);
        if (!group.regrouping || !regroupings.insert(group.regrouping.get()).second) continue;
        for (const FileGroup& other : group.regrouping->groups) all.push_back(&other);
    }
    for (const FileGroup* group : all) {
        for (const std::string& name : possible_names(*group)) symbols_.insert(identifier_part(name));
    }
    std::set<std::string> needed_pictures;
    std::set<std::string> own_symbols;
    std::map<std::string, int> uses;
    for (auto& [path, file] : clip_files_) {
        const std::string longer = file.sprite + "_" + extension_of(path);
        const auto has_clash = [&, &sprite = file.sprite](const EngineClip& clip) {
            return clashes(sprite, clip.name) && pictures_of({&clip, 1}).size() > 1;
        };
        if (std::ranges::any_of(file.clips, has_clash)) file.sprite = unused_name(longer, uses);
        while (symbols_.contains(identifier_part(file.sprite)) ||
               !own_symbols.insert(identifier_part(file.sprite)).second)
            file.sprite = unused_name(longer, uses);
        const std::vector<std::string> played = pictures_of(file.clips);
        const auto is_named = [&](const std::string& picture) { return selection.has_file(picture); };
        if (!selection.is_all() && selection.has_name(file.sprite) && std::ranges::any_of(played, is_named))
            needed_pictures.insert(played.begin(), played.end());
    }
    for (const FileGroup* group : all) {
        const auto is_needed = [&](const Picture& picture) { return needed_pictures.contains(picture.file.path); };
        if (std::ranges::none_of(group->pictures, is_needed)) continue;
        for (std::string& name : possible_names(*group)) needed_.insert(std::move(name));
    }
    for (Diagnostic& each : diagnostics_) {
        const auto file = clip_files_.find(each.sprite);
        each.sprite = file == clip_files_.end() ? "" : file->second.sprite;
    }
}

bool EngineArt::clashes(const std::string& sprite, const std::string& animation) const {
    return symbols_.contains(identifier_part(sprite + "_" + animation));
}

const EnginePicture* EngineArt::find(const ArtFile& file) const {
    const auto found = pictures_.find(file.path);
    return found == pictures_.end() ? nullptr : &found->second;
}

bool EngineArt::is_sheet(const ArtFile& file) const {
    const EnginePicture* picture = find(file);
    if (picture == nullptr) return false;
    return picture->tiles || std::ranges::any_of(picture->areas, [&](const Area& area) {
               return area.cells.area() > 1 || area.rect != picture->areas[0].rect;
           });
}

}  // namespace celmill

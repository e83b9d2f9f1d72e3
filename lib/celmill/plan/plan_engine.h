#pragma once

#include <map>
#include <set>

#include "celmill/import/engines/engine_data.h"
#include "celmill/plan/group_files.h"
#include "celmill/plan/probe.h"

namespace celmill {

struct PlanContext;

/// A Godot or Unity project that holds some of the art.
struct EngineProject {
    Path root;  ///< the paths in `data` are below it
    engine::EngineData data;
};

/// Reads the data of each project that one of `folders` lies in, and takes the engine's own files out of `folders`.
/// The data files become inputs, and only those that `cache` does not know are opened. What is wrong with them goes to
/// `diagnostics`, and is never an error. Does nothing under `--engine off`.
std::vector<EngineProject> read_engine_projects(const Project& project, std::vector<ArtFolder>& folders, Inputs& inputs,
                                                ProbeCache& cache, Workers& workers, Diagnostics& diagnostics);

/// What the engines' data says of one picture of the art.
struct EnginePicture {
    ArtFile file;
    std::vector<engine::Area> areas;  ///< those that clips play come last
    std::optional<engine::TileGrid> tiles;
    bool is_played = false;
};

/// The clips that one scene or resource defines, as far as they concern the art.
struct EngineClipFile {
    std::string sprite;  ///< the name of the sprite for those that no other sprite can play
    std::vector<engine::EngineClip> clips;
};

/// Each picture with its full path, under that path in folded case.
using ArtByPath = std::multimap<std::string, std::pair<Path, const ArtFile*>>;

/// What Godot and Unity projects say of the listed art. It spells each path as the listing does. Any thread may ask.
class EngineArt {
public:
    /// Takes the data, and notes the frames and pictures that it names but that are not there.
    EngineArt(std::vector<EngineProject> projects, std::span<const ArtFolder> folders, Inputs& inputs);

    /// Names the sprites that clips may make, and finds the pictures that the selected ones need.
    void name_sprites(std::span<const FileGroup> groups, const Selection& selection);

    /// Whether a sprite of that name must be planned, to know whether it plays a clip that was asked for.
    bool needs(const std::string& sprite) const { return needed_.contains(sprite); }

    /// Whether another sprite may have the name of this animation's own file, such as hero_walk.gif.
    bool clashes(const std::string& sprite, const std::string& animation) const;

    /// Whether the data mentions none of the art.
    bool empty() const { return pictures_.empty(); }

    /// Null for a picture that the data never mentions.
    const EnginePicture* find(const ArtFile& file) const;

    /// Whether the data cuts the picture into several frames.
    bool is_sheet(const ArtFile& file) const;

    /// Gives the plans their pivots and animations, and adds the sprites of the clips that none of them can play.
    void animate(const PlanContext& context, Plans& plans) const;

private:
    void report(Diagnostic noted);
    EnginePicture* find_picture(const Path& root, const std::string& name, const Place& place, const ArtByPath& art);
    void add_project(EngineProject project, const ArtByPath& art, Inputs& inputs);
    SpritePlan plan_clips(const std::string& name, std::span<const engine::EngineClip> clips,
                          const PlanContext& context, Diagnostics& diagnostics) const;

    std::map<std::string, EnginePicture> pictures_;
    std::map<std::string, EngineClipFile> clip_files_;
    std::set<std::string> symbols_;  ///< of every name that a sprite may have
    std::set<std::string> needed_;
    Diagnostics diagnostics_;
};

/// Gives the plan the cut that the data states, and returns whether it states one. A picture that is only shown whole
/// counts if `accepts_whole`.
bool plan_engine_cut(const EnginePicture& picture, bool accepts_whole, PictureProbe& probe, SpritePlan& plan);

/// The paths of the pictures that the clips play, in order, each once.
std::vector<std::string> pictures_of(std::span<const engine::EngineClip> clips);

Diagnostic note_at(const Place& place, Rule rule, std::string message, std::string hint = {});

/// " (and 2 more)" for three things of which a message names one.
std::string and_more(std::size_t all);

}  // namespace celmill

#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "celmill/import/sidecar.h"
#include "celmill/plan/group_files.h"
#include "celmill/plan/plan_engine.h"
#include "celmill/plan/probe.h"

/// The steps from groups of files to plans. Each sprite is named, then its settings are resolved, and then it is cut.
namespace celmill {

/// What planning works with. It borrows all of it, and any thread may use it.
struct PlanContext {
    const Project& project;
    const Selection& selection;
    Workers& workers;
    ProbeContext& probes;
    const EngineArt& engine;
    std::vector<Path> engine_roots;  ///< canonical

    /// Whether a sprite of that name is asked for. Pictures that can make no such sprite are not opened.
    bool is_wanted(const std::string& name) const {
        return selection.has_name(name) || project.may_be_composed(name) || engine.needs(name);
    }
    bool is_any_wanted(std::span<const std::string> names) const;

    /// Whether the file lies in a Godot or Unity project, though its data may never mention it.
    bool is_in_engine_project(const ArtFile& file) const;
};

/// Calls `plan` for each index on the workers, and adds what the calls give to `plans`, in order.
void plan_each(int count, Workers& workers, Plans& plans, const std::function<void(int, Plans&)>& plan);

// plan_series.cpp

/// Carries out the regroupings that the settings and the pictures support, and makes groups of the exports that prove
/// to be other drawings. Returns the names of the declined series that the project file has a section for.
std::vector<std::string> regroup(std::vector<FileGroup>& groups, const PlanContext& context);

/// Plans numbered pictures: as the frames of one sprite, or as a sprite each if they are no series.
void plan_numbered_pictures(FileGroup& group, const PlanContext& context, Plans& plans);

// plan_picture.cpp

/// Plans the sprite of one picture file: a still, a sheet or an animation. `probe` is for a picture that has been
/// looked at already, as one of numbered pictures.
void plan_picture(const FileGroup& group, const Picture& picture, std::optional<PictureProbe> probe,
                  const PlanContext& context, Plans& plans);

/// The first of the picture's sidecars that is one. Throws an `Error` for a faulty one.
std::optional<std::pair<Sidecar, ArtFile>> read_sidecar(const Picture& picture, const FileSystem& files);

/// The grid that a file's name gives, if it fits the picture.
std::optional<Grid> grid_from_name(const NamedGrid& named, PictureProbe& picture, const ArtSettings& overrides);

/// Carries a cut that the settings state into the plan, for its picture number `page`. Called for the pictures of a
/// series in turn, it adds the frames of each. Throws an `Error` if the cut does not fit the picture.
void plan_stated_cut(const StatedCut& cut, PictureProbe& probe, int page, SpritePlan& plan);

// plan_atlas.cpp

/// Plans the sprites of an atlas, a tileset, a font or a pixel-string file.
void plan_atlas(const FileGroup& group, const PlanContext& context, Plans& plans);

// plan_maps.cpp

/// A map, with the files that it names.
struct MapFiles {
    ArtFile file;
    std::shared_ptr<const tmx::Map> map;
    std::vector<ArtFile> tilesets;
    std::vector<std::optional<ArtFile>> pictures;  ///< one for each of the map's; none if it is not there
};

/// Reads the maps that were named as art, and adds what they name to `inputs`. It takes all maps out of `folders`, with
/// their tilesets and pictures, unless these were named too.
std::vector<MapFiles> take_maps(std::vector<ArtFolder>& folders, Inputs& inputs, Diagnostics& diagnostics);

/// Adds a sprite for each map. It opens no picture.
void plan_maps(std::vector<MapFiles> maps, const PlanContext& context, Plans& plans);

// composition.cpp

/// Turns the plans into those of the final sprites, sorted by name, and relabels the diagnostics. In order: named
/// "rects" split a sheet, "from" and `--join` gather sprites, and "rename" names any of them.
void compose(const Project& project, Plans& plans);

// companion_files.cpp

/// The pictures that go with others, as hero_normal.png does with hero.png, and are no sprites of their own.
class CompanionFiles {
public:
    /// Takes the companions with any of `names` out of `folders`. A file with no picture to go with stays.
    CompanionFiles(std::vector<std::string> names, std::vector<ArtFolder>& folders, Inputs& inputs,
                   Diagnostics& diagnostics);

    /// Gives the plan, and each of its parts, the companions of its pictures.
    void attach_to(SpritePlan& plan);

private:
    /// The folder, the stem of the picture that it goes with, and the companion's name.
    using Key = std::tuple<Path, std::string, std::string>;

    void take_from(ArtFolder& folder, const std::string& name);
    void look_beside(const ArtFile& file, const std::string& name);

    std::vector<std::string> names_;
    Inputs& inputs_;
    std::map<Key, ArtFile> found_;
    /// The sprites of an atlas share its pages, and so their companions. Holding the page keeps its address its own.
    std::map<std::pair<std::shared_ptr<PictureFile>, std::string>, std::shared_ptr<PictureFile>> opened_;
};

}  // namespace celmill

#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "celmill/plan/list_files.h"
#include "celmill/plan/sprite_plan.h"

namespace celmill {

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

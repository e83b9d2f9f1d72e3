#pragma once

#include <memory>

#include "celmill/plan/classify_files.h"

namespace celmill {

/// What the file names of a folder tell about each picture in it.
struct Siblings {
    std::string folder_name;        ///< below the art folder
    std::vector<Size> named_cells;  ///< the cells that file names give
    std::vector<ArtFile> sheets;    ///< a few unnumbered pictures, whose grids settle a doubtful guess
};

struct Regrouping;

/// Files that are planned together: one picture, numbered pictures, or an atlas file and its pages.
struct FileGroup {
    std::string name;    ///< of its sprite, as far as the file names tell
    std::string folder;  ///< the one whose atlas it joins under `--atlas folder`
    std::vector<Picture> pictures;
    std::optional<ArtFile> text;  ///< its atlas file, or a Flipper's meta.txt
    std::optional<AtlasFile> atlas;
    std::optional<ArtFile> timing_file;
    std::shared_ptr<const Siblings> siblings;
    /// For one picture: the pictures of its name in the folders beside its own, or at another density, itself among
    /// them.
    std::shared_ptr<const std::vector<ArtFile>> copies;
    std::optional<ArtFile> unnumbered_file;        ///< for numbered pictures: the file with their name and no number
    std::shared_ptr<const Regrouping> regrouping;  ///< another way to read its files, which planning may prefer
    bool is_series = false;                        ///< a regrouping that was judged to be a series

    /// The file to name in a message about it.
    std::string path() const { return (atlas && text ? *text : pictures.front().file).path; }
};

/// Another way to read the files of some groups, whose last numbers may not be frame numbers.
struct Regrouping {
    std::vector<FileGroup> groups;      ///< these take the place of all that point to it
    std::vector<std::string> replaced;  ///< every name that the replaced groups may give a sprite
    std::optional<Evidence> of_series;  ///< empty if it takes Playdate tables and 9-patches out of numbered pictures
};

/// Groups the files by the numbers that their names end in, and proposes regroupings. The result is sorted by name.
std::vector<FileGroup> group_files(std::vector<ClassifiedFolder> folders, const FileSystem& files, Workers& workers);

/// How much of the grid in a file's name is true of the picture, and so is left out of the sprite's name.
enum class NameFit : std::uint8_t { nothing, cell, cell_and_gap };

/// The name of the picture's sprite, if it is not one of a series.
std::string picture_name(const Picture& picture, std::string_view folder_name, NameFit fit = NameFit::cell_and_gap);

/// The names that the picture's sprite has under each `NameFit`, the likeliest first.
std::vector<std::string> picture_names(const Picture& picture, std::string_view folder_name);

/// Every name that the group's files may give a sprite.
std::vector<std::string> possible_names(const FileGroup& group);

}  // namespace celmill

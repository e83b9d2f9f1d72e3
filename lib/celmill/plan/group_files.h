#pragma once

#include <memory>

#include "celmill/config/project.h"
#include "celmill/import/atlas_file.h"
#include "celmill/plan/list_files.h"
#include "celmill/plan/naming.h"

namespace celmill {

/// A picture file, with the files that belong to it.
struct Picture {
    ArtFile file;
    Stem stem;
    std::vector<ArtFile> sidecars;         ///< beside it under its stem; each may yet prove to be something else
    std::vector<std::string> passed_over;  ///< the paths of the files of its stem that are not read
    /// The pictures among `passed_over`, each alone or as a series. Their pixels may yet show that they are other
    /// drawings.
    std::vector<std::vector<Picture>> exports;
    std::optional<ArtFile> described_by;  ///< for a page of an atlas that is several linked files
    bool keeps_size = false;              ///< without the size in its name, it would have another's name
};

/// An atlas, a tileset, a font or a pixel-string file, with the pictures that it names.
struct AtlasWithPages {
    ArtFile file;
    AtlasFile atlas;
    std::vector<Picture> pages;
    std::optional<ArtFile> timing_file;
};

/// A folder's files, by what each is for.
struct ClassifiedFolder {
    Path path;
    std::string name;
    std::vector<Picture> pictures;  ///< that no other file describes; their stems are not parsed yet
    std::vector<AtlasWithPages> atlases;
    std::optional<ArtFile> flipper_meta;
};

/// Reads text files, and no picture. A picture that a text file describes, or that is an export of a richer file of
/// its stem, is not among the pictures. Atlas files that link to each other become one. The files that atlases name are
/// added to `inputs`.
std::vector<ClassifiedFolder> classify_files(std::vector<ArtFolder> folders, const Project& project, Inputs& inputs,
                                             Diagnostics& diagnostics);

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

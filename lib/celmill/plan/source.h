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

/// Files that are planned together: one picture, a run of numbered pictures, or a text file and its pages.
struct Source {
    std::string name;    ///< of its sprite, as far as the file names tell
    std::string folder;  ///< the one whose atlas it joins under `--atlas folder`
    std::vector<Picture> pictures;
    std::optional<ArtFile> text;  ///< its description, or a Flipper's meta.txt
    std::optional<Description> description;
    std::optional<ArtFile> timing_file;
    std::shared_ptr<const Siblings> siblings;
    /// For one picture: those of its name in the folders beside its own, or at another density, itself among them.
    std::shared_ptr<const std::vector<ArtFile>> copies;
    std::optional<ArtFile> namesake;               ///< for a run: the unnumbered file that has its name
    std::shared_ptr<const Regrouping> regrouping;  ///< another way to read its files, which planning may prefer
    bool is_series = false;                        ///< planning has chosen it as one

    /// The file to name in a message about it.
    std::string path() const { return (description && text ? *text : pictures.front().file).path; }
};

/// The name for frames that have none of their own.
std::string folder_as_name(const ClassifiedFolder& folder, const FileSystem& files);

/// Groups the files by the numbers that their names end in, and proposes regroupings. The result is sorted by name.
std::vector<Source> group_sources(std::vector<ClassifiedFolder> folders, const FileSystem& files, Workers& workers);

/// How much of the grid in a file's name is true of the picture, and so is left out of the sprite's name.
enum class NameFit : std::uint8_t { nothing, cell, cell_and_gap };

std::string picture_name(const Picture& picture, std::string_view folder_name, NameFit fit = NameFit::cell_and_gap);

}  // namespace celmill

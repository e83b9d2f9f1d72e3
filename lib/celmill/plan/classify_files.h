#pragma once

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
std::vector<ClassifiedFolder> classify_files(std::vector<ArtFolder> folders, const GroupingSettings& grouping,
                                             Inputs& inputs, Diagnostics& diagnostics);

}  // namespace celmill

#pragma once

#include "celmill/source/file_type.h"
#include "celmill/source/source.h"

namespace celmill {

struct DescriptionFile {
    ArtFile file;
    Description description;
    std::vector<Picture> pages;
};

/// A folder's files, by what each is for.
struct SortedFolder {
    std::vector<Picture> pictures;  ///< those to be read in their own right; their stems are not parsed yet
    std::vector<DescriptionFile> descriptions;
    std::optional<ArtFile> flipper_meta;
};

/// One result for each folder. A picture that a text file describes, or that a richer file of its stem stands
/// for, is not among the pictures.
std::vector<SortedFolder> sort_folders(std::span<const ArtFolder> folders, Diagnostics& diagnostics);

}  // namespace celmill

#pragma once

#include <functional>

#include "celmill/import/description/description.h"
#include "celmill/plan/list_files.h"
#include "celmill/plan/naming.h"

namespace celmill {

/// A picture file, with the files that belong to it.
struct Picture {
    ArtFile file;
    Stem stem;
    std::vector<ArtFile> sidecars;  ///< beside it under its stem; each may yet prove to be something else
    std::vector<std::string> passed_over;
    /// The pictures among those, each alone or as a series. Their pixels may yet show that they are other drawings.
    std::vector<std::vector<Picture>> exports;
    std::optional<ArtFile> described_by;  ///< for a page of an atlas that is several linked files
    bool keeps_size = false;              ///< without the size in its name, it would have another's name
};

struct DescriptionFile {
    ArtFile file;
    Description description;
    std::vector<Picture> pages;
    std::optional<ArtFile> timing_file;
};

/// A folder's files, by what each is for.
struct ClassifiedFolder {
    Path path;
    std::string name;
    std::vector<Picture> pictures;  ///< those to be read in their own right; their stems are not parsed yet
    std::vector<DescriptionFile> descriptions;
    std::optional<ArtFile> flipper_meta;
};

/// Whether the project file names that sprite exactly, and says how its picture is cut or grouped.
using IsCutBySection = std::function<bool(const std::string& name)>;

/// Reads text files, and no picture. A picture that a text file describes, or that a richer file of its stem stands
/// for, is not among the pictures. The pages that descriptions name are added to `inputs`.
std::vector<ClassifiedFolder> classify_files(std::vector<ArtFolder> folders, const IsCutBySection& is_cut_by_section,
                                             Inputs& inputs, Diagnostics& diagnostics);

}  // namespace celmill

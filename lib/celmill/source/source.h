#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "celmill/source/description/description.h"
#include "celmill/source/discover.h"
#include "celmill/source/naming.h"

namespace celmill {

/// An image file, with the files that belong to it.
struct Picture {
    ArtFile file;
    Stem stem;
    std::vector<ArtFile> sidecars;  ///< beside it under its stem; each may yet prove to be something else
    std::vector<std::string> passed_over;
    bool keeps_hint = false;  ///< without the hint in its name, it would have another's name
};

/// What the pictures of one folder can learn from each other.
struct Neighbourhood {
    std::string folder_name;        ///< below the art folder
    std::vector<Size> named_cells;  ///< the cells that file names give
    std::vector<ArtFile> sheets;    ///< a few unnumbered pictures, whose grids settle a doubtful guess

    mutable std::once_flag examined;
    mutable std::vector<std::pair<std::string, Size>> found_cells;  ///< by path; filled when first needed
    mutable int found_stills = 0;
};

/// Files that are read together: one picture, a run of numbered pictures, or a text file and its pages.
struct Source {
    std::string name;      ///< of its sprite, as far as the file names tell
    std::string folder;    ///< the one whose atlas it joins under `--atlas folder`
    std::string run_name;  ///< of the numbered run that it was taken out of
    std::vector<Picture> pictures;
    std::optional<ArtFile> text;  ///< its description, or a Flipper's meta.txt
    std::shared_ptr<const Description> description;
    std::shared_ptr<const Neighbourhood> neighbourhood;

    /// The file to name in a message about it.
    const std::string& path() const { return description && text ? text->path : pictures.front().file.path; }

    /// Everything that its sprites are read from.
    std::vector<const ArtFile*> files() const;
};

/// Sorts the files into sources. It reads text files, and no picture.
std::vector<Source> find_sources(std::span<const ArtFolder> folders, Diagnostics& diagnostics);

/// A source for each picture of a numbered run that proved to be no series.
std::vector<Source> take_apart(const Source& run);

/// The name of a picture on its own, if the hint in its file name holds with or without its gap.
std::string name_alone(const Picture& picture, std::string_view folder_name, bool hint_holds, bool gap_holds);

}  // namespace celmill

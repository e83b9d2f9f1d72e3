#pragma once

#include "celmill/source/load.h"

namespace celmill {

/// One member of a numbered run: a file, or a region of an atlas.
struct Numbered {
    std::int64_t number = 0;
    std::string name;
    std::string file;
};

/// Reports the gaps in a run that is in numeric order, and the numbers that it has twice.
/// Returns the indexes of the members to keep: the first of each number.
std::vector<int> check_numbering(std::span<const Numbered> run, const std::string& sprite, Diagnostics& diagnostics);

/// Whether the ends of a run are numbered by their sizes, as icon_16 and icon_32 are.
bool numbers_are_sizes(std::int64_t first_number, Size first, std::int64_t last_number, Size last);

/// The sprite of a run of numbered pictures, unless they prove to be no series.
Loaded load_series(const Source& source, Loading& loading);

}  // namespace celmill

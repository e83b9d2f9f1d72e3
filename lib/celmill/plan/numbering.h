#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"
#include "celmill/plan/list_files.h"

/// What runs of numbered files and of numbered atlas regions share.
namespace celmill {

struct Numbered {
    std::int64_t number = 0;
    std::string_view name;
    const ArtFile* file = nullptr;
};

/// Reports the gaps in a run that is in numeric order, and the numbers that it has twice.
/// Returns the indexes of the members to keep: the first of each number.
std::vector<int> check_numbering(std::span<const Numbered> run, const std::string& sprite, Diagnostics& diagnostics);

/// Whether the ends of a run are numbered by their sizes, as icon_16 and icon_32 are.
bool numbers_are_sizes(std::int64_t first_number, Size first, std::int64_t last_number, Size last);

/// The name of a series when a picture with no number already has its own.
inline std::string name_beside_namesake(const std::string& name) {
    return name + "_frames";
}

}  // namespace celmill

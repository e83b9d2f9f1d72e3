#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/base/diagnostic.h"
#include "celmill/base/geometry.h"
#include "celmill/image/clip.h"
#include "celmill/plan/list_files.h"

/// What the names of files and regions say: grids, frame numbers and delays.
namespace celmill {

inline constexpr std::string_view name_separators = " _-.#";

/// What a file's name says of its grid.
struct NamedGrid {
    std::optional<Size> cell;    ///< "Run (32x32)", "bat_8x8"
    std::optional<int> count;    ///< "run_strip8", "run_8frames"
    std::optional<int> gap;      ///< the 1 of "heart_7x6_1": both the margin and the spacing
    int density = 1;             ///< the 2 of "hero_16x16@2x", whose cells are 32x32
    bool is_nine_patch = false;  ///< "panel.9": one cell, inside a border of guides
};

/// A file's name, without its extension, taken apart.
struct Stem {
    std::string whole;
    NamedGrid grid;
    std::string plain;        ///< without the grid's cell and count
    std::string without_gap;  ///< `plain`, without the grid's gap too

    std::optional<std::int64_t> number;  ///< the one that `plain` ends in
    std::string base;                    ///< `plain` without its number; empty for "7" and "frame_7"
    std::string separator;               ///< what stands between the two: "_", " (", "_f"
};

Stem parse_stem(std::string_view stem);

/// The stem, if its last numbers are no frame number: Playdate's "wall-table-16-16", or Android's "panel.9".
std::optional<Stem> parse_table_or_nine_patch(std::string_view stem);

/// The "@2x" that `name` ends in, or nothing.
std::string_view density_suffix(std::string_view name);

/// Takes a delay out of `name`: "frame_0_delay-0.1s", "Frame 1 (100ms) (combine)", "walk_1_80ms".
std::optional<Delay> take_delay(std::string& name);

/// Differs between stems whose names give different grids.
std::string grid_key(const NamedGrid& grid);

/// Indexes into `stems`: a group for each set that differs only in its number, in numeric order, and one for each
/// other stem. Case does not matter, nor does the separator, unless two series would then share numbers.
/// Beside "map_1", it makes the number of "map_-1" negative.
std::vector<std::vector<int>> group_by_number(std::span<Stem> stems);

/// How far the names of some files say that they are frames.
enum class Evidence : std::uint8_t {
    none,     ///< "p1_stand" and "p2_stand": a series only if a setting says so
    weak,     ///< "orb1_big" to "orb3_big": the pictures must be much alike
    strong,   ///< "hop_1_normal" and "hop_2_normal": the pictures must not be unlike
    certain,  ///< the names hold delays
};

/// Names that may be those of a series.
struct NamePattern {
    std::vector<int> members;           ///< indexes of the stems, in the order of play
    std::vector<std::int64_t> numbers;  ///< the frame number of each
    std::string name;                   ///< what they share; empty for "frame_0_delay-0.1s"
    Evidence evidence = Evidence::none;
};

/// Finds which number counts the frames, wherever it stands and whatever changes with it. Each inner list is of names
/// that differ in nothing but their numbers, or in nothing before the first. No stem is in two patterns.
std::vector<std::vector<NamePattern>> find_name_patterns(std::span<const Stem* const> stems);

/// A numbered file, or a numbered region of an atlas.
struct Numbered {
    std::int64_t number = 0;
    std::string_view name;
    const ArtFile* file = nullptr;
    bool is_played = false;  ///< by an engine's clip
};

/// Reports the gaps in a series that is in numeric order, and the numbers that it has twice.
/// Returns the indexes of the members to keep: the first of each number.
std::vector<int> check_numbering(std::span<const Numbered> series, const std::string& sprite, Diagnostics& diagnostics,
                                 bool is_in_engine = false);

/// Whether the ends of a series are numbered by their sizes, as icon_16 and icon_32 are.
bool numbers_are_sizes(std::int64_t first_number, Size first, std::int64_t last_number, Size last);

/// The name of a series when a picture with no number already has its own.
inline std::string name_with_frames_suffix(const std::string& name) {
    return name + "_frames";
}

}  // namespace celmill

#pragma once

#include "celmill/plan/naming.h"

namespace celmill {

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

}  // namespace celmill

#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "celmill/base/json.h"
#include "celmill/pipeline/art.h"

namespace celmill {

/// Sections by the name or the glob that they stand under.
using Sections = std::map<std::string, Json>;

/// Gives the section that key, unless it has it.
void state(Sections& sections, const std::string& pattern, std::string_view key, Json value);

/// What a sprite's frames are made from, in a form to compare: its files and its grid.
using SpriteCuts = std::map<std::string, std::string>;

/// For each of the sprites, and each of their parts.
SpriteCuts cuts_of(std::span<const SpritePlan> plans);

/// What `init` would write about the art that the project file does not describe yet.
struct Proposals {
    Sections cuts;    ///< by sprite
    Sections series;  ///< by the name of each run of numbered files, whether or not it is one sprite
    SpriteCuts planned;
};

/// Plans and loads all the art, since a file is written only for art that then builds.
Proposals propose_sections(const Project& project, Workers& workers, Diagnostics& diagnostics);

}  // namespace celmill

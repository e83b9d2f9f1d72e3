#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "celmill/config/settings.h"

namespace celmill {

/// What a section, or a set of animations, says of one animation.
struct AnimationEdit {
    NamedAnimation stated;
    std::vector<std::string> null_keys;  ///< what it takes back
    bool is_null = false;                ///< it takes the whole animation back, or removes the art's own
};

/// One of the sprites that `"from"` makes another of.
struct StatedPart {
    std::string animation;  ///< empty if the parts are frames in order
    std::string sprite;     ///< a name; or a glob, for frames in order
    std::string place;      ///< in the project file, for messages
};

/// A member of "sprites" in the project file: the settings for the sprites that a name or a glob matches.
struct SpriteSection {
    std::string pattern;
    std::vector<Assignment> assignments;
    std::vector<std::string> null_keys;              ///< what it takes back from the sections that apply before it
    std::optional<std::vector<AnimationEdit>> used;  ///< the animations of the sets that "use" names
    std::vector<AnimationEdit> animations;
    std::vector<Box> boxes;
    std::vector<std::string> null_boxes;
    std::optional<StatedRects> rects;
    std::optional<bool> is_unconfirmed;
    std::vector<StatedPart> parts;
    std::string new_name;
    std::uint64_t digest = 0;  ///< of what it says, however that is laid out
};

/// The keys that say how a sheet is cut. A section has one of them at most.
inline constexpr auto cut_keys = std::to_array<std::string_view>({"cell", "grid", "rects"});

bool is_cut_key(std::string_view key);

/// Whether any of `assignments` is of the setting of that name.
bool has_setting(std::span<const Assignment> assignments, std::string_view name);

/// Applies the sections in order, so that the last one wins.
void apply_sections(std::span<const SpriteSection* const> sections, Settings& settings);

}  // namespace celmill

#pragma once

#include <span>
#include <string>
#include <vector>

#include "celmill/base/json_fwd.h"
#include "celmill/commands/json_edit.h"
#include "celmill/editor/catalogue.h"

/// Finds and changes a sprite's keys in a draft, writing only keys that make a difference. `root` is the JSON of the
/// draft that the catalogue or the project has.
namespace celmill::editor {

/// The object under `key`, which is made if it is not there, or is no object.
Json& object_under(Json& parent, const std::string& key);

/// The section of "sprites" with that key, which is made if it is not there.
Json& section_under(Json& root, const std::string& key);

/// Erases the section's object `part`, the section and "sprites", each if it is empty.
void erase_empty_section(Json& root, const std::string& key, const std::string& part);

/// The keys of an animation, even if it is stated as its frames alone.
Json animation_keys(const Json& animations, const std::string& name);

/// Gives a member another key, in its place.
void rename_member(Json& object, const std::string& key, const std::string& new_key);

/// A string such as "0-3,7" if the frames have runs, and else a list. What is `stated` as a list stays one, with its
/// comments.
Json frames_json(std::span<const int> frames, const Json* stated);

/// Each setting that the draft gives the sprite, as it would be typed. With no name, those of the top of the file.
Json stated_values(const Project& project, const Json& root, const std::string& name);

/// Gives the sprites the settings in `values`, with the fewest keys: none that says what would hold anyway, and globs
/// for several sprites. A null takes a setting back. With no sprites they go to the top of the file.
/// `root` is the JSON of the catalogue's draft.
void change_settings(Json& root, const Catalogue& catalogue, std::span<const std::string> sprites, const Json& values);

struct Followed {
    /// What could not follow, in sentences for the user.
    std::vector<std::string> notes;
    /// The draft that the next change of this cut is to follow from, if it comes straight after. So the cuts that a
    /// user only passes through lose nothing. Empty to follow from the latest draft.
    std::string since;
    KeptItems kept;  ///< of the lists in `root` that have lost entries
};

/// As `change_settings`. If that changes a cut, it also rewrites the animations, pivots, boxes and sections.
/// `since` is that of the change before, if it was to the same sprite.
Followed change_and_follow(Json& root, Catalogue& catalogue, const SavedFile& file,
                           std::span<const std::string> sprites, const Json& values, std::string since);

struct NamedChange {
    std::string sprite;
    std::string name;
    std::string old_name;  ///< empty for a new one
};

/// Makes the animation play as `wanted` says, which has the shape that the page is given. A null removes it.
void change_animation(Json& root, Catalogue& catalogue, const NamedChange& change, const Json& wanted);

/// The same for a box, with its [x, y, w, h].
void change_box(Json& root, Catalogue& catalogue, const NamedChange& change, const Json& wanted);

}  // namespace celmill::editor

#pragma once

#include <optional>
#include <span>
#include <string>

#include "celmill/base/json.h"
#include "celmill/editor/catalogue.h"

/// Finds a sprite's keys in a draft. `root` is the JSON of the draft that the catalogue or the project has.
namespace celmill::editor {

/// The key under "sprites" of the sprite's own section, whether or not that is there yet.
std::string own_section_key(const Catalogue& catalogue, const std::string& name);

/// The sprite whose section says how this one is cut: itself, unless it is one of a sheet's named "rects".
std::string sheet_name_of(const Project& project, const std::string& name);

/// The sections that apply to the sprite, the last one first, with their keys.
std::vector<const Json::object_t::value_type*> sections_of(const Project& project, const Json& root,
                                                           const std::string& name);

/// Each setting that the draft gives the sprite, as it would be typed. With no name, those of the top of the file.
Json stated_values(const Project& project, const Json& root, const std::string& name);

/// The object under `key`, which is made if it is not there, or is no object.
Json& object_under(Json& parent, const std::string& key);

/// Removes the member if it is an empty object.
void erase_if_empty(Json& parent, const std::string& key);

/// Gives a member another key, in its place.
void rename_member(Json& object, const std::string& key, const std::string& new_key);

}  // namespace celmill::editor

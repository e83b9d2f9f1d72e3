#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "celmill/import/description/description.h"
#include "celmill/import/description/text_file.h"

/// What the XML formats share.
namespace celmill::description {

/// Throws an `Error` that gives the line.
pugi::xml_document parse_xml(const TextFile& file);

/// A whole number from `low` to `high`. Throws an `Error` for any other, or for none when there is no `if_absent`.
int number_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<int> if_absent = {});

/// As `number_of`, for a number that may have a fraction.
double real_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<double> if_absent = {});

/// The numbers of a list such as "0,0 4.5,2" or "{{0,0},{8,8}}"; none if any is not a number of pixels.
std::vector<double> reals_in(std::string_view list);

/// An atlas's scale from its text, such as "0.5".
double scale_in(std::string_view text);

/// `text` from the document of `node`, as a name. Throws an `Error` if it is in a code page that is not read.
std::string name_from(pugi::xml_node node, std::string_view text);

}  // namespace celmill::description

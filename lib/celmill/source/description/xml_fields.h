#pragma once

#include <optional>

#include <pugixml.hpp>

#include "celmill/source/description/text_file.h"

/// What the XML formats share.
namespace celmill::description {

/// Throws an `Error` that gives the line.
pugi::xml_document parse_xml(const TextFile& file);

/// A whole number from `low` to `high`. Throws an `Error` for any other, or for none when there is no `if_absent`.
int number_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<int> if_absent = {});

}  // namespace celmill::description

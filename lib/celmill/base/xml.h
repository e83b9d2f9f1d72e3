#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <pugixml.hpp>

namespace celmill {

struct XmlAttribute {
    const char* name;
    std::string value;

    /// Control characters, which XML cannot hold, are spelt out.
    XmlAttribute(const char* key, std::string_view text);
    XmlAttribute(const char* key, int number) : name(key), value(std::to_string(number)) {}
};

pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           std::initializer_list<XmlAttribute> attributes = {});

/// Indented UTF-8, after an XML declaration.
std::string to_text(const pugi::xml_document& document);

}  // namespace celmill

#include "celmill/base/xml.h"

#include <sstream>

#include "celmill/base/text.h"

namespace celmill {

XmlAttribute::XmlAttribute(const char* key, std::string_view text) : name(key), value(printable(text)) {}

pugi::xml_node add_element(pugi::xml_node parent, const char* name, std::initializer_list<XmlAttribute> attributes) {
    pugi::xml_node element = parent.append_child(name);
    for (const XmlAttribute& attribute : attributes) element.append_attribute(attribute.name) = attribute.value.c_str();
    return element;
}

std::string to_text(const pugi::xml_document& document) {
    std::ostringstream text;
    text << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    document.save(text, " ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
    return std::move(text).str();
}

}  // namespace celmill

#include "celmill/source/description/xml_fields.h"

#include <algorithm>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/text.h"

namespace celmill::description {

pugi::xml_document parse_xml(const TextFile& file) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(file.bytes().data(), file.bytes().size());
    if (!result) {
        const auto line = 1 + std::ranges::count(std::string_view(file.text()).substr(0, result.offset), '\n');
        fail(Rule::bad_xml, fmt::format("line {} is not valid XML: {}", line, result.description()),
             "correct it, or export the file again");
    }
    return document;
}

int number_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<int> if_absent) {
    const std::string_view text = trim(node.attribute(attribute).value());
    if (text.empty() && if_absent) return *if_absent;
    const std::optional<std::int64_t> value =
        parse_integer(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
    if (!value || *value < low || *value > high) {
        fail(Rule::bad_xml,
             fmt::format("'{}' of <{}> must be a whole number within the limit of {} to {}, not '{}'", attribute,
                         node.name(), low, high, text),
             "correct it, or export the file again");
    }
    return static_cast<int>(*value);
}

}  // namespace celmill::description

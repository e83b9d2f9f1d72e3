#include "celmill/import/description/xml_fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

#include <fmt/format.h>

#include "celmill/base/diagnostic.h"
#include "celmill/base/limits.h"
#include "celmill/base/text.h"

namespace celmill::description {
namespace {

std::optional<double> parse_real(std::string_view text) {
    double value = 0;
#ifdef __cpp_lib_to_chars
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_read = error == std::errc() && end == text.data() + text.size();
#else
    // libc++ has no from_chars for these, and a stream would take more forms than that does.
    if (text.starts_with('+') || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
        return std::nullopt;
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    const bool is_read = stream >> value && stream.eof();
#endif
    return is_read && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Bytes that are not UTF-8 are read as Latin-1. Returns whether that gives the letters that `encoding` means.
bool reads_as_declared(std::string_view text, std::string_view encoding) {
    if (decode_text(text) == text) return true;
    std::string name = fold_case(encoding);
    std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
    if (name == "windows1252" || name == "cp1252")
        return std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0x80 && byte < 0xA0; });
    if (name == "iso885915") return text.find_first_of("\xA4\xA6\xA8\xB4\xB8\xBC\xBD\xBE") == std::string_view::npos;
    constexpr auto latin1 = std::to_array<std::string_view>({"", "utf8", "usascii", "iso88591", "latin1"});
    return std::ranges::count(latin1, name) > 0;
}

}  // namespace

pugi::xml_document parse_xml(const TextFile& file) {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(file.bytes().data(), file.bytes().size(), pugi::parse_default | pugi::parse_declaration);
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

double real_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<double> if_absent) {
    const std::string_view text = trim(node.attribute(attribute).value());
    if (text.empty() && if_absent) return *if_absent;
    const std::optional<double> value = parse_real(text);
    if (!value || *value < low || *value > high) {
        fail(Rule::bad_xml,
             fmt::format("'{}' of <{}> must be a number within the limit of {} to {}, not '{}'", attribute, node.name(),
                         low, high, text),
             "correct it, or export the file again");
    }
    return *value;
}

std::vector<double> reals_in(std::string_view list) {
    std::vector<double> values;
    for (const std::string_view word : words(list, " \t\n,{}")) {
        const std::optional<double> value = parse_real(word);
        if (!value || std::abs(*value) > limits::image_side) return {};
        values.push_back(*value);
    }
    return values;
}

double scale_in(std::string_view text) {
    const std::vector<double> numbers = reals_in(text);
    return numbers.size() == 1 ? usable_scale(numbers[0]) : 1;
}

std::string name_from(pugi::xml_node node, std::string_view text) {
    const std::string_view encoding = node.root().first_child().attribute("encoding").value();
    if (!reads_as_declared(text, encoding)) {
        fail(Rule::bad_xml, fmt::format("a name in it is in the encoding {}, which celmill does not read", encoding),
             "save the file as UTF-8, with encoding=\"UTF-8\" in its first line");
    }
    return normal_name(text);
}

}  // namespace celmill::description

#include "celmill/import/text_file.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

#include <fmt/format.h>

#include "celmill/base/json.h"
#include "celmill/base/text.h"

namespace celmill::readers {
namespace {

/// Bytes that are not UTF-8 are decoded as Latin-1, which would give another code page's text the wrong letters.
void check_encoding(const TextFile& file, std::string_view declared) {
    std::string name = fold_case(declared);
    std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
    if (name.empty() || name.starts_with("utf") || name == "usascii" || name == "iso88591" || name == "latin1") return;
    const auto is_high = [](unsigned char byte) { return byte >= 0x80; };
    // Decoding makes two bytes of each one that is not UTF-8. Only UTF-16 and UTF-32 have zero bytes.
    const bool is_unicode = file.bytes().find('\0') != ByteView::npos ||
                            std::ranges::count_if(file.text(), is_high) <= std::ranges::count_if(file.bytes(), is_high);
    if (is_unicode) return;
    fail(Rule::bad_xml, fmt::format("it is in the encoding {}, which celmill does not read", declared),
         "save the file as UTF-8, with encoding=\"UTF-8\" in its first line");
}

double usable_scale(double stated) {
    return stated >= 1.0 / 64 && stated <= 64 ? stated : 1;
}

[[noreturn]] void fail_attribute(pugi::xml_node node, const char* attribute, std::string_view kind, int low, int high) {
    fail_to_read(Rule::bad_xml,
                 fmt::format("'{}' of <{}> must be a {} within the limit of {} to {}, not '{}'", attribute, node.name(),
                             kind, low, high, trim(node.attribute(attribute).value())));
}

}  // namespace

TextFile::TextFile(ByteView bytes) : bytes_(bytes), text_(decode_text(bytes)) {
    const std::vector<Line> lines = content_lines(trim(text_).substr(0, 1024));
    if (!lines.empty()) first_ = lines[0].text[0];
}

const Json& TextFile::json() const {
    if (!json_) json_ = std::make_shared<const Json>(parse_json(text_));
    return *json_;
}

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

int to_pixels(double value) {
    return static_cast<int>(std::lround(std::clamp<double>(value, -max_side, max_side)));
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

void fail_to_read(Rule rule, std::string message) {
    fail(rule, std::move(message), "correct it, or export the file again");
}

void UnreadFields::add_unless_known(std::string_view key, std::string_view known) {
    if (std::ranges::count(words(known), key) == 0) names.insert(fmt::format("'{}'", key));
}

void UnreadFields::report(Diagnostics& diagnostics) const {
    constexpr std::size_t most_named = 6;
    if (names.empty()) return;
    const std::vector<std::string> listed(names.begin(), names.end());
    diagnostics.push_back(note(Rule::partly_read, "celmill does not keep its " + list_first(listed, most_named)));
}

std::string optional_string(const Json& object, std::string_view key) {
    const Json* member = find_member(object, key);
    return member != nullptr && member->is_string() ? as_string(*member, key) : "";
}

bool optional_flag(const Json& object, std::string_view key) {
    const Json* member = find_member(object, key);
    return member != nullptr && as_bool(*member, key);
}

double read_scale(const Json& object) {
    const Json* stated = find_member(object, "scale");
    if (stated == nullptr) return 1;
    return stated->is_number() ? usable_scale(as_number(*stated, "scale")) : scale_in(optional_string(object, "scale"));
}

Point read_point(const Json& object) {
    return {integer_at(object, "x", -max_side, max_side), integer_at(object, "y", -max_side, max_side)};
}

Rect read_rect(const Json& object, int lowest_origin) {
    return {integer_at(object, "x", lowest_origin, max_side), integer_at(object, "y", lowest_origin, max_side),
            integer_at(object, "w", 0, max_side), integer_at(object, "h", 0, max_side)};
}

pugi::xml_document parse_xml(const TextFile& file) {
    if (trim(file.text()).empty()) fail(Rule::bad_xml, "the file is empty", "export it again, or delete it");
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer(
        file.text().data(), file.text().size(), pugi::parse_default | pugi::parse_declaration, pugi::encoding_utf8);
    if (!result) {
        const auto line = 1 + std::ranges::count(std::string_view(file.text()).substr(0, result.offset), '\n');
        fail_to_read(Rule::bad_xml, fmt::format("line {} is not valid XML: {}", line, result.description()));
    }
    check_encoding(file, document.first_child().attribute("encoding").value());
    return document;
}

int number_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<int> if_absent) {
    const std::string_view text = trim(node.attribute(attribute).value());
    if (text.empty() && if_absent) return *if_absent;
    const std::optional<std::int64_t> value =
        parse_integer(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
    if (!value || *value < low || *value > high) fail_attribute(node, attribute, "whole number", low, high);
    return static_cast<int>(*value);
}

double real_of(pugi::xml_node node, const char* attribute, int low, int high, std::optional<double> if_absent) {
    const std::string_view text = trim(node.attribute(attribute).value());
    if (text.empty() && if_absent) return *if_absent;
    const std::optional<double> value = parse_real(text);
    if (!value || *value < low || *value > high) fail_attribute(node, attribute, "number", low, high);
    return *value;
}

double coordinate_of(pugi::xml_node node, const char* attribute) {
    return real_of(node, attribute, -max_side, max_side, 0);
}

std::string text_of(pugi::xml_node node, const char* attribute) {
    return normal_name(node.attribute(attribute).value());
}

}  // namespace celmill::readers
